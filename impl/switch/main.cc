// reprise-switch. Each mode reads a line of JSON, and prints one when it is ready. When its input
// ends, it prints what it has counted. See "The switch" in docs/links.md.
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iostream>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "switch/relay.h"

namespace reprise::switching {
namespace {

using Json = nlohmann::json;

void print(const Json& line) { std::cout << line << '\n' << std::flush; }

Json counts_of(const Ledger& ledger, uint64_t missed) {
  return {{"payload", ledger.payload()},
          {"wire_bytes", ledger.wire_bytes()},
          {"packets", ledger.packets()},
          {"missed", missed}};
}

// Makes the hosts, and is the link between them.
void relay(const Json& request) {
  Topology topology{{}, request.at("lane_of")};
  for (const Json& lane : request.at("lanes")) {
    topology.lanes.emplace_back(Seconds(lane.at("delay_seconds").get<double>()),
                                lane.at("bits_per_second"), lane.at("loss"));
  }
  const Hosts hosts(request.at("addresses"), topology.tunings());
  Relay relay(topology, hosts);

  const std::string self = fmt::format("/proc/{}", getpid());
  Json ready = {{"users", hosts.has_own_users() ? Json(self + "/ns/user") : Json()}};
  for (const Host& host : hosts.all()) {
    ready["namespaces"].push_back(fmt::format("{}/fd/{}", self, host.name_space.get()));
  }
  const double before = process_cpu_seconds();
  print(ready);
  relay.run_until_readable(STDIN_FILENO);

  Json counts = counts_of(relay.ledger(), relay.missed());
  counts["cpu_seconds"] = process_cpu_seconds() - before;
  counts["dropped"] = relay.dropped();
  counts["late_seconds"] = relay.lateness().count();
  print(counts);
}

// On a cluster's host: only counts what it sends to the others.
void count(const Json& request) {
  constexpr int kLookMilliseconds = 10;
  std::map<Address, size_t> hosts;
  for (size_t i = 0; const Json& address : request.at("addresses")) {
    hosts.try_emplace(address_of(address), i++);  // A host goes by the first of its roles.
  }
  const size_t self = request.at("host");
  const std::vector<uint16_t> ssh_ports = request.at("ssh_ports");
  Ledger ledger(request.at("addresses").size());
  // A bond or a bridge shows a packet on several devices.
  std::map<size_t, int> device_to;
  const std::function<void(const Frame&)> add = [&](const Frame& frame) {
    const Packet& packet = frame.packet;
    const auto to = hosts.find(packet.to);
    const bool is_ssh = packet.kind == Packet::Kind::kTcp &&
                        (std::ranges::count(ssh_ports, packet.from_port) != 0 ||
                         std::ranges::count(ssh_ports, packet.to_port) != 0);
    if (to == hosts.end() || to->second == self || is_ssh) return;
    if (device_to.try_emplace(to->second, frame.device).first->second == frame.device) {
      ledger.add(self, to->second, packet);
    }
  };

  Tap tap(Tap::Sees::kOutgoingHeaders);
  const double before = process_cpu_seconds();
  print(Json::object());
  for (pollfd input = {STDIN_FILENO, POLLIN, 0}; input.revents == 0;) {
    poll(&input, 1, kLookMilliseconds);
    while (tap.take(add)) {
    }
  }
  Json counts = counts_of(ledger, tap.missed());
  counts["cpu_seconds"] = process_cpu_seconds() - before;
  print(counts);
}

}  // namespace
}  // namespace reprise::switching

int main(int argc, char** argv) try {
  using namespace reprise::switching;
  const std::string mode = argc == 2 ? argv[1] : "";
  if (mode != "relay" && mode != "count") {
    std::cerr << "error: this is a part of `reprise run`, and is not started by hand\n";
    return 2;
  }
  std::signal(SIGPIPE, SIG_IGN);  // The hosts are emptied even if nobody reads the counts.
  std::string line;
  std::getline(std::cin, line);
  (mode == "relay" ? relay : count)(Json::parse(line));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
