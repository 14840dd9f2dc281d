#include "net/transport/channel.h"

#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "core/error.h"

namespace reprise::net {
namespace {

struct Pieces {
  Pieces(Bytes head, Bytes body)
      : vectors{{{const_cast<uint8_t*>(head.data()), head.size()},
                 {const_cast<uint8_t*>(body.data()), body.size()}}} {
    message.msg_iov = vectors.data();
    message.msg_iovlen = vectors.size();
  }
  std::array<iovec, 2> vectors;
  msghdr message{};
};

size_t bytes_moved(ssize_t result) {
  if (result >= 0) return static_cast<size_t>(result);
  if (errno == EAGAIN || errno == EINTR) return 0;
  throw Disconnected(last_system_error());
}

}  // namespace

Wire::Wire(Descriptor socket, std::shared_ptr<Emulator> emulator)
    : socket_(std::move(socket)),
      emulator_(std::move(emulator)),
      line_(emulator_ ? &emulator_->attach(socket_) : nullptr) {}

size_t Wire::write(Bytes head, Bytes body) {
  const Pieces pieces(head, body);
  const std::optional<size_t> written =
      emulator_ ? emulator_->submit(*line_, head, body, shaped_)
                : bytes_moved(sendmsg(socket_.get(), &pieces.message, MSG_NOSIGNAL));
  if (!written) throw Disconnected("the connection broke");
  bytes_written_ += *written;
  return *written;
}

size_t Wire::read(MutableBytes head, MutableBytes body) {
  Pieces pieces(head, body);
  const ssize_t result = recvmsg(socket_.get(), &pieces.message, 0);
  if (result == 0) throw Disconnected("it closed the connection");
  return bytes_moved(result);
}

pollfd Wire::writable() const {
  return emulator_ ? pollfd{line_->room_signal(), POLLIN, 0} : pollfd{socket_.get(), POLLOUT, 0};
}

}  // namespace reprise::net
