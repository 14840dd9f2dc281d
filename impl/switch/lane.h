// One direction of a link: when a packet that enters it comes out, if it does.
#pragma once

#include <optional>
#include <random>

#include "core/clock.h"
#include "switch/packet.h"

namespace reprise::switching {

class Lane {
 public:
  struct Passage {
    Clock::time_point arrival;
    // It waited so long that its sender should slow down.
    bool is_congested;
  };

  // The rate is of what follows the headers, as in a party's own emulation; 0 is no limit. `loss`
  // is each packet's chance to be dropped.
  Lane(Seconds delay, double bits_per_second, double loss)
      : delay_(delay), bytes_per_second_(bits_per_second / 8), loss_(loss) {}

  std::optional<Passage> carry(const Packet& packet, Clock::time_point now, std::mt19937_64& dice);

  Seconds delay() const { return delay_; }
  // How many packets one offloaded segment may stand for, and leave pace and loss exact.
  size_t largest_burst() const;
  // What a sender must have in flight to fill it, if the way back is as long.
  double window_bytes() const { return 2 * delay_.count() * bytes_per_second_; }

 private:
  Seconds time_for(size_t bytes) const;

  Seconds delay_;
  double bytes_per_second_;
  std::bernoulli_distribution loss_;
  Clock::time_point free_at_;
};

}  // namespace reprise::switching
