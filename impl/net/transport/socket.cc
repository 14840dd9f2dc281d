#include "net/transport/socket.h"

#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <vector>

#include "core/error.h"

namespace reprise::net {
namespace {

union Endpoint {
  sockaddr any;
  sockaddr_in v4;
  sockaddr_in6 v6;
};

std::vector<Endpoint> resolve(const Address& address) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  const std::string port = std::to_string(address.port);
  if (const int error = getaddrinfo(address.host.c_str(), port.c_str(), &hints, &found)) {
    fail(Fault::kUsage, "cannot find the host {}: {}", address.host, gai_strerror(error));
  }
  std::vector<Endpoint> endpoints;
  for (const addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
    std::memcpy(&endpoints.emplace_back(), entry->ai_addr, entry->ai_addrlen);
  }
  freeaddrinfo(found);
  return endpoints;
}

bool on_loopback(const Endpoint& endpoint) {
  if (endpoint.any.sa_family == AF_INET) return ntohl(endpoint.v4.sin_addr.s_addr) >> 24 == 127;
  return IN6_IS_ADDR_LOOPBACK(&endpoint.v6.sin6_addr);
}

Endpoint on_every_interface(Endpoint endpoint) {
  if (endpoint.any.sa_family == AF_INET) {
    endpoint.v4.sin_addr.s_addr = htonl(INADDR_ANY);
  } else {
    endpoint.v6.sin6_addr = in6addr_any;
  }
  return endpoint;
}

void set_option(const Descriptor& socket, int level, int option, int value) {
  setsockopt(socket.get(), level, option, &value, sizeof value);
}

Descriptor open_socket(const Endpoint& endpoint) {
  Descriptor opened(socket(endpoint.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  set_option(opened, SOL_SOCKET, SO_REUSEADDR, 1);
  return opened;
}

Descriptor tuned(Descriptor socket) {
  set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  // Firewalls forget a connection that is idle through a long local computation.
  set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
  set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, 30);
  set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, 10);
  return socket;
}

// Dialling a free local port can be given that very port as its source, and then "succeeds".
bool is_connected_to_itself(const Descriptor& socket) {
  sockaddr_storage local{};
  sockaddr_storage remote{};
  socklen_t size = sizeof local;
  getsockname(socket.get(), reinterpret_cast<sockaddr*>(&local), &size);
  getpeername(socket.get(), reinterpret_cast<sockaddr*>(&remote), &size);
  return std::memcmp(&local, &remote, size) == 0;
}

// Zero, or the errno of the failure.
int connect_to(const Descriptor& socket, const Endpoint& endpoint, Clock::time_point deadline) {
  if (connect(socket.get(), &endpoint.any, sizeof endpoint) != 0 && errno != EINPROGRESS) {
    return errno;
  }
  pollfd connected{socket.get(), POLLOUT, 0};
  if (!wait_for({&connected, 1}, deadline)) return ETIMEDOUT;
  int error = 0;
  socklen_t size = sizeof error;
  getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &error, &size);
  return error == 0 && is_connected_to_itself(socket) ? ECONNREFUSED : error;
}

}  // namespace

std::string Address::text() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

bool is_loopback(const Address& address) {
  const std::vector<Endpoint> endpoints = resolve(address);
  return std::all_of(endpoints.begin(), endpoints.end(), on_loopback);
}

Descriptor listen_at(const Address& address) {
  const std::vector<Endpoint> own = resolve(address);
  std::vector<Endpoint> candidates = own;
  for (const Endpoint& endpoint : own) {
    if (!on_loopback(endpoint)) candidates.push_back(on_every_interface(endpoint));
  }
  std::string why_not;
  for (const Endpoint& endpoint : candidates) {
    Descriptor listener = open_socket(endpoint);
    if (listener && bind(listener.get(), &endpoint.any, sizeof endpoint) == 0 &&
        listen(listener.get(), SOMAXCONN) == 0) {
      return listener;
    }
    const bool try_another = errno == EADDRNOTAVAIL || errno == EAFNOSUPPORT;
    why_not = last_system_error();
    if (!try_another) break;
  }
  fail(Fault::kUsage, "cannot listen on port {} of {}: {}", address.port, address.host, why_not);
}

Descriptor adopt_listener(int fd) {
  if (listen(fd, SOMAXCONN) != 0 || fcntl(fd, F_SETFL, O_NONBLOCK) != 0) {
    fail(Fault::kUsage, "cannot listen on descriptor {}: {}", fd, last_system_error());
  }
  return Descriptor(fd);
}

uint16_t port_of(const Descriptor& socket) {
  Endpoint endpoint{};
  socklen_t size = sizeof endpoint;
  getsockname(socket.get(), &endpoint.any, &size);
  return ntohs(endpoint.any.sa_family == AF_INET ? endpoint.v4.sin_port : endpoint.v6.sin6_port);
}

Descriptor dial(const Address& address, Clock::time_point deadline, std::string& why_not) {
  for (const Endpoint& endpoint : resolve(address)) {
    Descriptor socket = open_socket(endpoint);
    const int error = socket ? connect_to(socket, endpoint, deadline) : errno;
    if (error == 0) return tuned(std::move(socket));
    errno = error;
    why_not = last_system_error();
  }
  return Descriptor();
}

Descriptor accept_from(const Descriptor& listener) {
  Descriptor socket(accept4(listener.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (socket) return tuned(std::move(socket));
  if (errno == EMFILE || errno == ENFILE || errno == ENOMEM) {
    fail(Fault::kSystem, "cannot accept a connection: {}", last_system_error());
  }
  return socket;
}

void set_buffer_size(const Descriptor& socket, int bytes) {
  set_option(socket, SOL_SOCKET, SO_SNDBUF, bytes);
  set_option(socket, SOL_SOCKET, SO_RCVBUF, bytes);
}

bool wait_for(std::span<pollfd> events, Clock::time_point deadline) {
  constexpr int64_t kBillion = 1'000'000'000;
  for (;;) {
    const int64_t left =
        std::max<int64_t>(std::chrono::nanoseconds(deadline - Clock::now()).count(), 0);
    const timespec timeout{left / kBillion, left % kBillion};
    const int ready = ppoll(events.data(), events.size(), &timeout, nullptr);
    if (ready >= 0) return ready > 0;
    if (errno != EINTR) fail(Fault::kSystem, "cannot wait for a peer: {}", last_system_error());
  }
}

}  // namespace reprise::net
