// All that a peer can send: the handshake's terms, and then frames and a barrier.
#include <sys/socket.h>

#include "fuzz/fuzz.h"
#include "net/mesh.h"
#include "net/terms.h"
#include "net/transport/channel.h"

void reprise::fuzz::parse(Bytes input) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data()) != 0) std::abort();
  const Descriptor peer(ends[1]);
  net::Mesh mesh(0, {"party 0", "party 1"}, Seconds(60));
  mesh.attach(1, std::make_unique<net::Wire>(Descriptor(ends[0]), nullptr));
  if (write(peer.get(), input.data(), input.size()) < 0) std::abort();
  shutdown(peer.get(), SHUT_WR);

  if (const auto terms = net::decode_terms(mesh.receive_at_most(1, kMiB))) {
    if (net::decode_terms(net::encode_terms(*terms)) != terms) std::abort();
    net::differences({{"task", "fuzz"}}, *terms);
  }
  std::array<uint8_t, 16> message{};
  mesh.exchange({1, message}, {1, message});
  mesh.barrier();
  mesh.receive_at_most(1, 64);
}
