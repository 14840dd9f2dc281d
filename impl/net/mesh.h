// One role's connections to the others, for one thread: whole messages, counted exactly.
//
// A frame is the message's length and round, four bytes each, and then the message. A receiver
// always says how long a message may be, so a peer cannot make it allocate.
#pragma once

#include <poll.h>

#include <memory>
#include <string>
#include <vector>

#include "core/bytes.h"
#include "core/clock.h"

namespace reprise::net {

class Channel;

struct Outgoing {
  size_t peer;
  Bytes message;
};

struct Incoming {
  size_t peer;
  MutableBytes message;  // the peer must send exactly this much
};

class Mesh;

// A round of messages, as Mesh::exchange shows it to a test's adversary.
struct Exchange {
  Mesh& mesh;
  std::string_view phase;
  std::span<const Outgoing> outgoing;
  std::span<const Incoming> incoming;
};

struct Traffic {
  uint64_t bytes_sent = 0;  // frames, before TLS
  uint64_t bytes_received = 0;
  uint64_t wire_bytes = 0;  // written to sockets
};

// Every call blocks until it is done. A peer that hangs up, sends another length, or is silent for
// longer than the mesh's patience ends it with an Error that names the peer and the phase.
class Mesh {
 public:
  Mesh(size_t id, std::vector<std::string> names, Seconds patience);
  Mesh(Mesh&&) noexcept;
  Mesh& operator=(Mesh&&) noexcept;
  ~Mesh();

  void attach(size_t peer, std::unique_ptr<Channel> channel);
  bool is_attached(size_t peer) const { return channels_.at(peer) != nullptr; }

  size_t id() const { return id_; }
  size_t size() const { return names_.size(); }
  const std::string& name_of(size_t peer) const { return names_.at(peer); }

  // Sends and receives at once, at most one message each way per peer. Parties that send to one
  // another must use this: two blocked send()s would wait for each other.
  void exchange(std::span<const Outgoing> outgoing, std::span<const Incoming> incoming);
  void exchange(Outgoing outgoing, Incoming incoming) { exchange({&outgoing, 1}, {&incoming, 1}); }
  void send(size_t peer, Bytes message);
  void receive(size_t peer, MutableBytes message);
  std::vector<uint8_t> receive_at_most(size_t peer, size_t limit);

  // For peers that have much work ahead, and nothing to send until it is done.
  void multiply_patience(size_t factor) {
    patience_ = std::min(patience_ * static_cast<double>(factor), Seconds(1e7));
  }

  // Returns once every attached peer has called it. It skips the emulated link, so that all leave
  // it together.
  void barrier();

  // Names the phase for error messages, and counts rounds from zero.
  void begin_phase(std::string name);
  // The longest chain of messages in this phase, each sent after the one before it arrived.
  uint32_t rounds() const { return rounds_; }
  Traffic traffic() const;

  void set_shaped(bool shaped);

 private:
  struct Transfer;

  void start_sending(const Outgoing& outgoing);
  void complete_transfers();
  void advance(Transfer& transfer);
  void advance_sending(Transfer& transfer);
  void advance_receiving(Transfer& transfer);
  void accept_header(Transfer& transfer);
  [[noreturn]] void time_out() const;

  size_t id_;
  std::vector<std::string> names_;
  Seconds patience_;
  std::vector<std::unique_ptr<Channel>> channels_;
  std::vector<Transfer> transfers_;
  std::vector<pollfd> events_;
  std::string phase_ = "handshake";
  Traffic traffic_;
  uint32_t deepest_received_ = 0;
  uint32_t rounds_ = 0;
};

}  // namespace reprise::net
