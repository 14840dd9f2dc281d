#include "araki/client.h"

namespace reprise::araki {
namespace {

using Buffers = Share<Buffer<uint8_t>>;

template <class Message>
std::array<Message, kServers> one_for_each(const std::array<Buffers, kServers>& buffers,
                                           Buffer<uint8_t> Buffers::* component, size_t bytes) {
  std::array<Message, kServers> messages{};
  for (size_t server = 0; server < kServers; ++server) {
    messages[server] = {server, (buffers[server].*component).first(bytes)};
  }
  return messages;
}

}  // namespace

void Client::send(size_t bytes) {
  mesh_.exchange(one_for_each<net::Outgoing>(buffers_, &Buffers::x, bytes), {});
  mesh_.exchange(one_for_each<net::Outgoing>(buffers_, &Buffers::a, bytes), {});
}

void Client::receive(size_t bytes) {
  mesh_.exchange({}, one_for_each<net::Incoming>(buffers_, &Buffers::x, bytes));
  mesh_.exchange({}, one_for_each<net::Incoming>(buffers_, &Buffers::a, bytes));
}

}  // namespace reprise::araki
