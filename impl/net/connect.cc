#include "net/connect.h"

#include <algorithm>
#include <array>
#include <list>
#include <thread>

#include "core/error.h"
#include "net/transport/channel.h"
#include "net/transport/tls.h"

namespace reprise::net {
namespace {

constexpr std::array<char, 8> kMagic = {'r', 'e', 'p', 'r', 'i', 's', 'e', '\n'};
constexpr uint16_t kWireVersion = 1;
constexpr size_t kLongestTerms = kMiB;
// After a disagreement the other peers get this long to connect, so that they learn of it too.
constexpr Seconds kGrace{2};

// The first bytes each way, in the clear, so that a peer without TLS gets a reason. The terms
// that follow, and the certificate, confirm what it says.
struct Greeting {
  std::array<char, 8> magic;
  uint16_t wire_version;
  uint16_t tls;
  uint16_t id;
  uint16_t lane;
  uint16_t roles;
  uint16_t parties;
};

// A connection whose greeting has not come in yet.
struct Caller {
  std::unique_ptr<Wire> wire;
  Greeting greeting{};
  size_t received = 0;

  // True once the greeting is whole.
  bool read() {
    received += wire->read({}, mutable_bytes_of(std::span(&greeting, 1)).subspan(received));
    return received == sizeof greeting;
  }
};

class Connector {
 public:
  explicit Connector(Setup setup)
      : setup_(std::move(setup)),
        roles_(setup_.names.size()),
        deadline_(after(setup_.patience)),
        network_{{}, setup_.terms} {
    if (setup_.certificates) {
      tls_.emplace(*setup_.certificates, certificate_of(setup_.id), setup_.addresses.size());
    }
    if (!setup_.listener && setup_.id + 1 < roles_) {
      setup_.listener = listen_at(setup_.addresses.at(setup_.id));
    }
    if (setup_.link) emulator_ = std::make_shared<Emulator>(*setup_.link);
    const size_t lanes = setup_.id < setup_.parties ? setup_.lanes : 1;
    for (size_t lane = 0; lane < lanes; ++lane) {
      network_.lanes.emplace_back(setup_.id, setup_.names, setup_.patience);
    }
  }

  Network run() && {
    for (size_t lane = 0; lane < network_.lanes.size(); ++lane) {
      try {
        connect_lane(lane);
      } catch (const Error&) {
        if (disagreement_.empty()) throw;
      }
      if (!disagreement_.empty()) throw Error(Fault::kUsage, disagreement_);
      // Nobody dials the next lane before all have agreed on how many there are.
      network_.lanes[lane].barrier();
    }
    return std::move(network_);
  }

 private:
  size_t certificate_of(size_t id) const { return id < setup_.addresses.size() ? id : 0; }

  void connect_lane(size_t lane) {
    for (size_t peer = 0; peer < setup_.id; ++peer) dial_peer(peer, lane);
    awaited_.clear();
    for (size_t peer = setup_.id + 1; peer < (lane == 0 ? roles_ : setup_.parties); ++peer) {
      awaited_.push_back(peer);
    }
    accept_peers(lane);
  }

  std::unique_ptr<Wire> make_wire(Descriptor socket) const {
    if (setup_.socket_buffer_bytes > 0) set_buffer_size(socket, setup_.socket_buffer_bytes);
    return std::make_unique<Wire>(std::move(socket), emulator_);
  }

  void greet(Wire& wire, size_t lane) const {
    const auto narrow = [](size_t value) { return static_cast<uint16_t>(value); };
    const Greeting greeting{kMagic,       kWireVersion,   tls_.has_value(),      narrow(setup_.id),
                            narrow(lane), narrow(roles_), narrow(setup_.parties)};
    // A fresh socket always has room for this much.
    if (wire.write(bytes_of(std::span(&greeting, 1)), {}) != sizeof greeting) {
      throw Disconnected("the connection stalled");
    }
  }

  void dial_peer(size_t peer, size_t lane) {
    const Address& address = setup_.addresses.at(peer);
    std::string why_not;
    Descriptor socket;
    while (!(socket = dial(address, deadline_, why_not))) {
      if (Clock::now() >= deadline_) time_out(peer, why_not);
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    Caller callee{make_wire(std::move(socket))};
    naming_failures(peer, [&] {
      greet(*callee.wire, lane);
      while (!callee.read()) {
        pollfd event = callee.wire->readable();
        if (!wait_for({&event, 1}, deadline_)) time_out(peer, "it does not answer");
      }
      if (callee.greeting.magic != kMagic) {
        fail(Fault::kUsage, "what listens at {} is not a Reprise party", address.text());
      }
      if (!fits(callee.greeting)) return;
      if (callee.greeting.id != peer) {
        return disagree(fmt::format("the peers file puts {} at {}, but id {} listens there",
                                    setup_.names[peer], address.text(), callee.greeting.id));
      }
      join(std::move(callee.wire), TlsIdentity::Side::kDialled, peer, lane);
    });
  }

  // Callers are heard side by side, so that a silent stranger holds nobody up.
  void accept_peers(size_t lane) {
    constexpr size_t kMostCallers = 64;
    std::list<Caller> callers;
    while (!awaited_.empty()) {
      std::vector<pollfd> events = {{setup_.listener.get(), POLLIN, 0}};
      for (const Caller& caller : callers) events.push_back(caller.wire->readable());
      if (!wait_for(events, deadline_) || Clock::now() >= deadline_) {
        time_out(awaited_.front(), "it has not connected");
      }
      if (Descriptor socket = accept_from(setup_.listener)) {
        if (callers.size() == kMostCallers) callers.pop_front();
        callers.push_back({make_wire(std::move(socket))});
      }
      std::erase_if(callers, [&](Caller& caller) { return hear(caller, lane); });
    }
  }

  // True when the caller is dealt with: joined, refused, or dropped as a stranger.
  bool hear(Caller& caller, size_t lane) {
    try {
      if (!caller.read()) return false;
      if (caller.greeting.magic != kMagic) return true;
      greet(*caller.wire, lane);
    } catch (const Disconnected&) {
      return true;
    }
    const size_t peer = caller.greeting.id;
    const bool was_awaited = std::erase(awaited_, peer) > 0;
    if (!fits(caller.greeting)) return true;
    if (!was_awaited || caller.greeting.lane != lane) {
      disagree(fmt::format("id {} called out of turn; does each role have its own --id?", peer));
      return true;
    }
    naming_failures(
        peer, [&] { join(std::move(caller.wire), TlsIdentity::Side::kAccepted, peer, lane); });
    return true;
  }

  bool fits(const Greeting& theirs) {
    const auto terms_of = [](size_t version, bool tls, size_t roles, size_t parties) {
      return Terms{{"wire version", std::to_string(version)},
                   {"tls", tls ? "on" : "off"},
                   {"role count", std::to_string(roles)},
                   {"party count", std::to_string(parties)}};
    };
    return agrees(theirs.id, terms_of(kWireVersion, tls_.has_value(), roles_, setup_.parties),
                  terms_of(theirs.wire_version, theirs.tls != 0, theirs.roles, theirs.parties));
  }

  void join(std::unique_ptr<Wire> wire, TlsIdentity::Side side, size_t peer, size_t lane) {
    Mesh& mesh = network_.lanes[lane];
    mesh.attach(peer, tls_ ? tls_->secure(std::move(wire), side, certificate_of(peer), deadline_)
                           : std::move(wire));
    // The dialler listens first: in TLS 1.3 that is how it learns if its certificate was taken.
    const bool speaks_first = side == TlsIdentity::Side::kAccepted;
    if (speaks_first) mesh.send(peer, encode_terms(setup_.terms));
    std::optional<Terms> theirs = decode_terms(mesh.receive_at_most(peer, kLongestTerms));
    if (!speaks_first) mesh.send(peer, encode_terms(setup_.terms));
    if (!theirs) fail(Fault::kProtocol, "{} sent a malformed handshake", setup_.names[peer]);
    if (agrees(peer, network_.terms, *theirs)) network_.terms.merge(*theirs);
  }

  bool agrees(size_t peer, const Terms& ours, const Terms& theirs) {
    const std::string found = differences(ours, theirs);
    if (!found.empty()) {
      const std::string name = peer < roles_ ? setup_.names[peer] : fmt::format("id {}", peer);
      disagree(fmt::format("{} disagrees in the handshake: {}", name, found));
    }
    return found.empty();
  }

  void disagree(std::string message) {
    if (!disagreement_.empty()) return;
    disagreement_ = std::move(message);
    deadline_ = std::min(deadline_, after(kGrace));
  }

  template <class Step>
  void naming_failures(size_t peer, Step step) {
    try {
      step();
    } catch (const Disconnected& cause) {
      fail(Fault::kPeerLost, "lost {} in phase 'handshake': {}", setup_.names[peer], cause.what());
    } catch (const TlsFailure& cause) {
      disagree(fmt::format("TLS with {} failed ({}); do all roles hold the same certificates?",
                           setup_.names[peer], cause.what()));
    }
  }

  [[noreturn]] void time_out(size_t peer, std::string_view why) const {
    const std::string place = peer < setup_.id ? " at " + setup_.addresses[peer].text() : "";
    fail(Fault::kTimeout, "timed out after {:g} s in phase 'handshake', waiting for {}{}: {}",
         setup_.patience.count(), setup_.names[peer], place, why);
  }

  Setup setup_;
  size_t roles_;
  Clock::time_point deadline_;
  Network network_;
  std::optional<TlsIdentity> tls_;
  std::shared_ptr<Emulator> emulator_;
  std::vector<size_t> awaited_;
  std::string disagreement_;
};

}  // namespace

Network connect(Setup setup) { return Connector(std::move(setup)).run(); }

}  // namespace reprise::net
