#include "net/mesh.h"

#include <algorithm>

#include "core/adversary.h"
#include "core/error.h"
#include "net/transport/channel.h"
#include "net/transport/socket.h"

namespace reprise::net {
namespace {

struct Header {
  uint32_t length;
  uint32_t round;
};

template <class Span>
Span after_prefix(Span bytes, size_t count) {
  return bytes.subspan(std::min(count, bytes.size()));
}

}  // namespace

// One frame on its way out or in.
struct Mesh::Transfer {
  size_t peer = 0;
  bool sending = false;
  Header header{};
  Bytes source{};
  MutableBytes target{};
  std::vector<uint8_t>* sized_by_peer = nullptr;  // becomes the target once the header is in
  size_t limit = 0;
  size_t moved = 0;  // of header and message together
  bool done = false;

  MutableBytes header_left() {
    return after_prefix(mutable_bytes_of(std::span(&header, 1)), moved);
  }
  size_t message_moved() const { return moved - std::min(moved, sizeof(Header)); }
};

Mesh::Mesh(size_t id, std::vector<std::string> names, Seconds patience)
    : id_(id), names_(std::move(names)), patience_(patience), channels_(names_.size()) {}
Mesh::Mesh(Mesh&&) noexcept = default;
Mesh& Mesh::operator=(Mesh&&) noexcept = default;
Mesh::~Mesh() = default;

void Mesh::attach(size_t peer, std::unique_ptr<Channel> channel) {
  channels_.at(peer) = std::move(channel);
}

void Mesh::exchange(std::span<const Outgoing> outgoing, std::span<const Incoming> incoming) {
  Exchange round{*this, phase_, outgoing, incoming};
  expose("exchange", round);
  transfers_.clear();
  for (const Outgoing& message : round.outgoing) start_sending(message);
  for (const auto& [peer, message] : round.incoming) {
    transfers_.push_back({.peer = peer, .target = message});
  }
  complete_transfers();
}

void Mesh::send(size_t peer, Bytes message) {
  const Outgoing outgoing{peer, message};
  exchange({&outgoing, 1}, {});
}

void Mesh::receive(size_t peer, MutableBytes message) {
  const Incoming incoming{peer, message};
  exchange({}, {&incoming, 1});
}

std::vector<uint8_t> Mesh::receive_at_most(size_t peer, size_t limit) {
  std::vector<uint8_t> message;
  transfers_.assign({{.peer = peer, .sized_by_peer = &message, .limit = limit}});
  complete_transfers();
  return message;
}

void Mesh::barrier() {
  std::vector<Outgoing> outgoing;
  std::vector<Incoming> incoming;
  for (size_t peer = 0; peer < size(); ++peer) {
    if (!is_attached(peer)) continue;
    outgoing.push_back({peer, {}});
    incoming.push_back({peer, {}});
  }
  set_shaped(false);
  exchange(outgoing, incoming);
  set_shaped(true);
}

void Mesh::begin_phase(std::string name) {
  phase_ = std::move(name);
  deepest_received_ = 0;
  rounds_ = 0;
}

Traffic Mesh::traffic() const {
  Traffic total = traffic_;
  for (const auto& channel : channels_) {
    if (channel) total.wire_bytes += channel->wire().bytes_written();
  }
  return total;
}

void Mesh::set_shaped(bool shaped) {
  for (const auto& channel : channels_) {
    if (channel) channel->wire().set_shaped(shaped);
  }
}

void Mesh::start_sending(const Outgoing& outgoing) {
  if (outgoing.message.size() > UINT32_MAX) {
    fail(Fault::kUsage, "a message of {} bytes is too long; use smaller batches",
         outgoing.message.size());
  }
  const Header header{static_cast<uint32_t>(outgoing.message.size()), deepest_received_ + 1};
  rounds_ = std::max(rounds_, header.round);
  traffic_.bytes_sent += sizeof header + header.length;
  transfers_.push_back(
      {.peer = outgoing.peer, .sending = true, .header = header, .source = outgoing.message});
}

void Mesh::complete_transfers() {
  for (Transfer& transfer : transfers_) advance(transfer);
  for (;;) {
    std::erase_if(transfers_, [](const Transfer& transfer) { return transfer.done; });
    if (transfers_.empty()) return;
    events_.clear();
    for (const Transfer& transfer : transfers_) {
      const Wire& wire = channels_[transfer.peer]->wire();
      events_.push_back(transfer.sending ? wire.writable() : wire.readable());
    }
    if (!wait_for(events_, after(patience_))) time_out();
    for (size_t i = 0; i < events_.size(); ++i) {
      if (events_[i].revents != 0) advance(transfers_[i]);
    }
  }
}

void Mesh::advance(Transfer& transfer) {
  if (!is_attached(transfer.peer)) throw std::logic_error("no channel to this peer");
  try {
    transfer.sending ? advance_sending(transfer) : advance_receiving(transfer);
  } catch (const Disconnected& cause) {
    fail(Fault::kPeerLost, "lost {} in phase '{}': {}", name_of(transfer.peer), phase_,
         cause.what());
  } catch (const TlsFailure& cause) {
    fail(Fault::kProtocol, "TLS with {} failed in phase '{}': {}", name_of(transfer.peer), phase_,
         cause.what());
  }
}

void Mesh::advance_sending(Transfer& transfer) {
  Channel& channel = *channels_[transfer.peer];
  const size_t frame_size = sizeof(Header) + transfer.source.size();
  if (transfer.moved < frame_size) {
    transfer.moved +=
        channel.write(transfer.header_left(), transfer.source.subspan(transfer.message_moved()));
  }
  transfer.done = transfer.moved == frame_size && channel.flush();
}

void Mesh::advance_receiving(Transfer& transfer) {
  Channel& channel = *channels_[transfer.peer];
  const auto read_more = [&] {
    transfer.moved +=
        channel.read(transfer.header_left(), transfer.target.subspan(transfer.message_moved()));
  };
  if (transfer.moved < sizeof(Header)) {
    read_more();
    if (transfer.moved < sizeof(Header)) return;
    accept_header(transfer);
  }
  if (transfer.message_moved() < transfer.target.size()) read_more();
  transfer.done = transfer.message_moved() == transfer.target.size();
}

void Mesh::accept_header(Transfer& transfer) {
  const size_t length = transfer.header.length;
  const bool exact = transfer.sized_by_peer == nullptr;
  if (exact ? length != transfer.target.size() : length > transfer.limit) {
    fail(Fault::kProtocol, "{} sent a message of {} bytes in phase '{}', where {} {} were expected",
         name_of(transfer.peer), length, phase_, exact ? "exactly" : "at most",
         exact ? transfer.target.size() : transfer.limit);
  }
  if (!exact) {
    transfer.sized_by_peer->resize(length);
    transfer.target = *transfer.sized_by_peer;
  }
  traffic_.bytes_received += sizeof(Header) + length;
  deepest_received_ = std::max(deepest_received_, transfer.header.round);
  rounds_ = std::max(rounds_, deepest_received_);
}

void Mesh::time_out() const {
  std::string awaited;
  for (const Transfer& transfer : transfers_) {
    if (!awaited.empty()) awaited += " and ";
    awaited += name_of(transfer.peer) + (transfer.sending ? " to read" : " to send");
  }
  fail(Fault::kTimeout, "timed out after {:g} s in phase '{}', waiting for {}", patience_.count(),
       phase_, awaited);
}

}  // namespace reprise::net
