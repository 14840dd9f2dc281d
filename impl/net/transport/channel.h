// A byte stream to one peer. No call blocks.
#pragma once

#include <poll.h>

#include <memory>
#include <stdexcept>

#include "core/bytes.h"
#include "core/files/descriptor.h"
#include "net/transport/emulator.h"

namespace reprise::net {

// The stream ended. Whoever knows the peer's name turns this into an Error.
struct Disconnected : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// TLS refused the peer or its data.
struct TlsFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Wire;

// Reads and writes take two pieces, so that a header and its message need one system call and no
// copy. They return how many bytes of the two they moved.
class Channel {
 public:
  virtual ~Channel() = default;

  virtual size_t write(Bytes head, Bytes body) = 0;
  virtual size_t read(MutableBytes head, MutableBytes body) = 0;
  // True once nothing that write() took is held back.
  virtual bool flush() = 0;
  // The socket underneath, to wait on after a call that moved too little.
  virtual Wire& wire() = 0;
};

// The bare socket, behind the link emulator if there is one.
class Wire final : public Channel {
 public:
  Wire(Descriptor socket, std::shared_ptr<Emulator> emulator);

  size_t write(Bytes head, Bytes body) override;
  size_t read(MutableBytes head, MutableBytes body) override;
  bool flush() override { return true; }
  Wire& wire() override { return *this; }

  pollfd readable() const { return {socket_.get(), POLLIN, 0}; }
  pollfd writable() const;
  uint64_t bytes_written() const { return bytes_written_; }

  // Off for handshakes and barriers, which are not on any clock.
  void set_shaped(bool shaped) { shaped_ = shaped; }

 private:
  Descriptor socket_;
  std::shared_ptr<Emulator> emulator_;
  Emulator::Line* line_;
  bool shaped_ = false;
  uint64_t bytes_written_ = 0;
};

}  // namespace reprise::net
