#include "switch/lane.h"

#include <algorithm>

namespace reprise::switching {

Seconds Lane::time_for(size_t bytes) const {
  return Seconds(bytes_per_second_ > 0 ? static_cast<double>(bytes) / bytes_per_second_ : 0);
}

std::optional<Lane::Passage> Lane::carry(const Packet& packet, Clock::time_point now,
                                         std::mt19937_64& dice) {
  // A ping passes an idle lane in just its delay, however slow the lane is.
  constexpr size_t kHeadStart = 128;
  constexpr Seconds kShortQueue(0.025);
  if (loss_(dice)) return {};
  // A host keeps its own queue short. Here it may be long, and must not hold up other streams.
  if (packet.only_acknowledges) return Passage{after(delay_, now), false};

  const bool is_congested = free_at_ - now > std::max(2 * delay_, kShortQueue);
  free_at_ = after(time_for(packet.load), std::max(free_at_, now));
  const Seconds rest = delay_ - time_for(std::min(packet.load, kHeadStart));
  return Passage{after(rest, free_at_), is_congested};
}

size_t Lane::largest_burst() const {
  constexpr double kMost = 64;
  constexpr double kFullLoad = 1448;
  constexpr double kLongestSeconds = 1e-3;
  if (loss_.p() > 0) return 1;
  const double fitting = bytes_per_second_ * kLongestSeconds / kFullLoad;
  return static_cast<size_t>(fitting > 0 ? std::clamp(fitting, 1.0, kMost) : kMost);
}

}  // namespace reprise::switching
