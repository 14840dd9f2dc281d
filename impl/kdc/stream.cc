#include "kdc/stream.h"

#include <arpa/inet.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "core/bytes.h"

namespace reprise::kdc {

pollfd Stream::events(bool wants_input) const {
  const bool reads = wants_input && state_ == State::kOpen;
  return {socket_.get(), static_cast<short>((reads ? POLLIN : 0) | (unsent() > 0 ? POLLOUT : 0)),
          0};
}

void Stream::read(size_t longest, const std::function<void(std::string_view)>& on_packet) {
  std::array<char, 32 * kKiB> piece;
  const ssize_t got = recv(socket_.get(), piece.data(), piece.size(), MSG_DONTWAIT);
  if (got < 0 && (errno == EAGAIN || errno == EINTR)) return;
  if (got <= 0) {
    state_ = got == 0 && state_ == State::kOpen ? State::kEnded : State::kBroken;
    return;
  }
  input_.append(piece.data(), got);
  std::string_view left = input_;
  for (uint32_t size = 0; left.size() >= sizeof size && state_ == State::kOpen;) {
    std::memcpy(&size, left.data(), sizeof size);
    size = ntohl(size);
    if (size > longest) return give_up();
    if (left.size() < sizeof size + size) break;
    on_packet(left.substr(sizeof size, size));
    left.remove_prefix(sizeof size + size);
  }
  input_.erase(0, input_.size() - left.size());
}

void Stream::queue(std::string_view packet) {
  const uint32_t size = htonl(static_cast<uint32_t>(packet.size()));
  output_.append(reinterpret_cast<const char*>(&size), sizeof size).append(packet);
}

void Stream::flush() {
  if (output_.empty()) return;
  const ssize_t sent =
      send(socket_.get(), output_.data(), output_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (sent < 0 && errno != EAGAIN && errno != EINTR) give_up();
  if (sent > 0) output_.erase(0, sent);
  if (output_.empty()) output_.shrink_to_fit();
}

}  // namespace reprise::kdc
