// Non-blocking TCP sockets.
#pragma once

#include <poll.h>

#include <cstdint>
#include <span>
#include <string>

#include "core/clock.h"
#include "core/files/descriptor.h"

namespace reprise::net {

struct Address {
  std::string host;
  uint16_t port = 0;

  std::string text() const;
  bool operator==(const Address&) const = default;
};

// True if every address of the host is on loopback. A host that does not resolve is a usage error.
bool is_loopback(const Address& address);

// Listens at `address`, or on its port of every interface if the address is not this machine's own,
// as behind NAT. A port in use is a usage error.
Descriptor listen_at(const Address& address);

// Takes over an inherited listening socket.
Descriptor adopt_listener(int fd);

uint16_t port_of(const Descriptor& socket);

// One attempt. On failure the socket is empty and `why_not` says why.
Descriptor dial(const Address& address, Clock::time_point deadline, std::string& why_not);

// Empty if nobody is waiting.
Descriptor accept_from(const Descriptor& listener);

// Fixes the kernel's buffers, which otherwise tune themselves.
void set_buffer_size(const Descriptor& socket, int bytes);

// False if the deadline came before any event.
bool wait_for(std::span<pollfd> events, Clock::time_point deadline);

}  // namespace reprise::net
