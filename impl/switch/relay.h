// Takes each packet from its sender's cable, counts it, and puts it on its receiver's when due.
#pragma once

#include <map>
#include <vector>

#include "switch/hosts.h"
#include "switch/lane.h"
#include "switch/ledger.h"
#include "switch/tap.h"

namespace reprise::switching {

struct Topology {
  std::vector<Lane> lanes;
  // By sender and then by receiver: a place in `lanes`. Several ways may share a lane.
  std::vector<std::vector<size_t>> lane_of;

  std::vector<HostTuning> tunings() const;
};

class Relay {
 public:
  Relay(Topology topology, const Hosts& hosts);

  void run_until_readable(int descriptor);

  const Ledger& ledger() const { return ledger_; }
  // As the lanes' loss asks, or for a full queue.
  uint64_t dropped() const { return dropped_; }
  // Never seen, and so not counted.
  uint64_t missed() { return tap_.missed(); }
  // The mean time by which a frame left after it was due.
  Seconds lateness() const { return lateness_ / std::max(sent_, 1.0); }

 private:
  struct Waiting {
    int port;
    std::vector<uint8_t> frame;
  };

  void accept(const Frame& frame);
  void send(const Waiting& waiting);

  Topology topology_;
  std::map<int, size_t> host_at_port_;
  std::map<Address, std::pair<size_t, int>> host_and_port_of_;
  Tap tap_{Tap::Sees::kIncomingFrames};
  Descriptor out_;
  Ledger ledger_;
  std::mt19937_64 dice_{std::random_device{}()};
  std::multimap<Clock::time_point, Waiting> queue_;
  size_t queued_bytes_ = 0;
  uint64_t dropped_ = 0;
  double sent_ = 0;
  Seconds lateness_{};
  // How long a frame has lately taken from here to its receiver. It leaves that much earlier.
  Seconds handover_{};
};

}  // namespace reprise::switching
