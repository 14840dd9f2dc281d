#include "switch/relay.h"

#include <arpa/inet.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>

#include "switch/system.h"

namespace reprise::switching {
namespace {

constexpr size_t kLargestQueue = 512 * kMiB;
// What the queue needs for a frame, beside its bytes.
constexpr size_t kBookkeeping = 96;
// Waking up takes about this long, so a shorter wait is spent awake.
constexpr Seconds kWaking(35e-6);
// From a longer sleep than a nap, a processor may wake this late, so the last stretch is napped.
constexpr Seconds kNap(80e-6);
constexpr Seconds kDeepWaking(400e-6);
constexpr Seconds kLongestHandover(80e-6);
// The rings hold what comes in this time.
constexpr Seconds kLongestSleep(1e-3);
constexpr int kFramesAtOnce = 16;

Seconds sleep_before(Seconds left) {
  return left > kDeepWaking + kNap ? left - kDeepWaking : std::min(left - kWaking, kNap);
}

// A short time slice lets the switch go before a busy party. Linux grants one from 6.12 on.
void ask_for_punctuality() {
  struct {
    uint32_t size = 48;
    uint32_t policy = 0;
    uint64_t flags = 0;
    int32_t nice = ::nice(0);
    uint32_t priority = 0;
    uint64_t slice_nanoseconds = 100'000;
    std::array<uint64_t, 2> unused{};
  } scheduling;
  syscall(SYS_sched_setattr, 0, &scheduling, 0);
  prctl(PR_SET_TIMERSLACK, 1);
}

}  // namespace

std::vector<HostTuning> Topology::tunings() const {
  double window = 0;
  for (const Lane& lane : lanes) window = std::max(window, lane.window_bytes());
  std::vector<HostTuning> tunings;
  for (size_t from = 0; from < lane_of.size(); ++from) {
    size_t burst = Lane({}, 0, 0).largest_burst();
    for (size_t to = 0; to < lane_of.size(); ++to) {
      if (to != from) burst = std::min(burst, lanes.at(lane_of[from].at(to)).largest_burst());
    }
    tunings.push_back({burst, window});
  }
  return tunings;
}

Relay::Relay(Topology topology, const Hosts& hosts)
    : topology_(std::move(topology)),
      out_(must(socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC, 0), "open a packet socket")),
      ledger_(hosts.all().size()) {
  keep_offloads(out_.get());
  for (size_t i = 0; const Host& host : hosts.all()) {
    host_at_port_[host.port] = i;
    host_and_port_of_[address_of(host.address)] = {i++, host.port};
  }
}

void Relay::accept(const Frame& frame) {
  const auto sender = host_at_port_.find(frame.device);
  const auto receiver = host_and_port_of_.find(frame.packet.to);
  if (sender == host_at_port_.end() || receiver == host_and_port_of_.end()) return;
  const size_t from = sender->second;
  const auto [to, port] = receiver->second;
  if (from == to) return;
  ledger_.add(from, to, frame.packet);

  Lane& lane = topology_.lanes[topology_.lane_of[from][to]];
  const bool has_room = queued_bytes_ < kLargestQueue;
  const auto passage = has_room ? lane.carry(frame.packet, frame.seen, dice_) : std::nullopt;
  if (!passage) {
    dropped_ += frame.packet.packets;
    return;
  }
  if (passage->is_congested) mark_congested(frame.ip);
  queued_bytes_ += frame.whole.size() + kBookkeeping;
  queue_.emplace(passage->arrival, Waiting{port, {frame.whole.begin(), frame.whole.end()}});
}

void Relay::send(const Waiting& waiting) {
  sockaddr_ll port{};
  port.sll_family = AF_PACKET;
  port.sll_protocol = htons(ETH_P_IP);
  port.sll_ifindex = waiting.port;
  const auto* address = reinterpret_cast<const sockaddr*>(&port);
  const Clock::time_point start = Clock::now();
  if (sendto(out_.get(), waiting.frame.data(), waiting.frame.size(), 0, address, sizeof port) < 0) {
    ++dropped_;
  }
  const Seconds took = std::min<Seconds>(Clock::now() - start, kLongestHandover);
  handover_ += (took - handover_) / 4;
  queued_bytes_ -= waiting.frame.size() + kBookkeeping;
}

void Relay::run_until_readable(int descriptor) {
  ask_for_punctuality();
  Seconds shortest_delay = kLongestSleep;
  for (const Lane& lane : topology_.lanes) shortest_delay = std::min(shortest_delay, lane.delay());
  std::vector<pollfd> events = tap_.events();
  events.insert(events.begin(), {descriptor, POLLIN, 0});
  const std::function<void(const Frame&)> take_in = [this](const Frame& frame) { accept(frame); };

  while (events[0].revents == 0) {
    int taken = 0;
    while (taken < kFramesAtOnce && tap_.take(take_in)) ++taken;
    Seconds wait(taken == kFramesAtOnce ? 0 : 1);
    for (int sent = 0; !queue_.empty(); ++sent) {
      const Seconds left = queue_.begin()->first - Clock::now() - handover_;
      if (left > Seconds(0) || sent == kFramesAtOnce) {
        wait = std::clamp(sleep_before(left), Seconds(0), wait);
        break;
      }
      lateness_ -= left;
      send(queue_.extract(queue_.begin()).mapped());
      ++sent_;
    }
    // What comes during a wait that is shorter than every delay need not end it.
    const timespec limit = {0, static_cast<long>(wait.count() * 0.999999e9)};
    ppoll(events.data(), wait <= shortest_delay ? 1 : events.size(), &limit, nullptr);
  }
  while (tap_.take(take_in)) {
  }
}

}  // namespace reprise::switching
