#include "net/mesh.h"

#include <gtest/gtest.h>
#include <sys/socket.h>

#include "core/hash.h"
#include "core/random.h"
#include "net/transport/certificates.h"
#include "net/transport/channel.h"
#include "testing/roles.h"
#include "testing/support.h"

namespace reprise::net {
namespace {

using testing::contains;
using testing::error_of;
using testing::loopback_setups;
using testing::run_roles;

enum class Transport { kPlain, kTls, kEmulated, kEmulatedTls };

class MeshOver : public ::testing::TestWithParam<Transport> {
 protected:
  bool tls() const {
    return GetParam() == Transport::kTls || GetParam() == Transport::kEmulatedTls;
  }

  std::vector<net::Setup> setups(size_t parties) const {
    std::vector<net::Setup> all = loopback_setups(parties);
    if (tls()) make_certificates(folder_.path(), parties, false);
    for (net::Setup& setup : all) {
      if (tls()) setup.certificates = folder_.path();
      if (GetParam() >= Transport::kEmulated) setup.link = Link{1e-3, 4e9};
    }
    return all;
  }

 private:
  testing::TemporaryFolder folder_;
};

INSTANTIATE_TEST_SUITE_P(Each, MeshOver,
                         ::testing::Values(Transport::kPlain, Transport::kTls, Transport::kEmulated,
                                           Transport::kEmulatedTls));

// Every party sends `message` to every other at once.
std::vector<std::vector<uint8_t>> broadcast(Mesh& mesh, const std::vector<uint8_t>& message) {
  std::vector<std::vector<uint8_t>> received(mesh.size(), message);
  std::vector<Outgoing> outgoing;
  std::vector<Incoming> incoming;
  for (size_t peer = 0; peer < mesh.size(); ++peer) {
    if (peer == mesh.id()) continue;
    outgoing.push_back({peer, message});
    incoming.push_back({peer, received[peer]});
  }
  mesh.exchange(outgoing, incoming);
  return received;
}

TEST_P(MeshOver, SmallBuffersDoNotBlockHugeMessages) {
  std::vector<net::Setup> all = setups(3);
  for (net::Setup& setup : all) setup.socket_buffer_bytes = 64 * kKiB;
  std::array<std::array<Digest, 3>, 3> hashes{};
  run_roles(std::move(all), [&](Mesh& mesh) {
    std::vector<uint8_t> message(32 * kMiB);  // to each of two peers
    Prg(random_seed(), select_isa()).fill(message);
    const auto received = broadcast(mesh, message);
    for (size_t from = 0; from < 3; ++from) hashes[mesh.id()][from] = sha256(received[from]);
  });
  EXPECT_EQ(hashes[0], hashes[1]);
  EXPECT_EQ(hashes[0], hashes[2]);
  EXPECT_NE(hashes[0][0], hashes[0][1]);
}

TEST_P(MeshOver, SeventeenPartiesHearOneAnother) {
  run_roles(setups(kMostParties), [](Mesh& mesh) {
    const auto received = broadcast(mesh, {static_cast<uint8_t>(mesh.id())});
    for (size_t peer = 0; peer < mesh.size(); ++peer) EXPECT_EQ(received[peer][0], peer);
    EXPECT_EQ(mesh.rounds(), 1U);
  });
}

TEST_P(MeshOver, CountsBytesExactly) {
  run_roles(setups(2), [&](Mesh& mesh) {
    const Traffic before = mesh.traffic();
    broadcast(mesh, std::vector<uint8_t>(1000));
    const Traffic after = mesh.traffic();
    EXPECT_EQ(after.bytes_sent - before.bytes_sent, 1008U);
    EXPECT_EQ(after.bytes_received - before.bytes_received, 1008U);
    // Two TLS records, each with a header, a type and a tag.
    EXPECT_EQ(after.wire_bytes - before.wire_bytes, tls() ? 1008U + 2 * (5 + 1 + 16) : 1008U);
  });
}

TEST_P(MeshOver, RefusesAMessageOfAnotherLength) {
  const auto errors = testing::errors_of_roles(setups(2), [](net::Setup setup) {
    Mesh mesh = std::move(connect(std::move(setup)).lanes.front());
    mesh.begin_phase("sums");
    std::vector<uint8_t> message(mesh.id() == 0 ? 100 : 99);
    mesh.id() == 0 ? mesh.receive(1, message) : mesh.send(0, message);
  });
  EXPECT_EQ(errors[0],
            "protocol: party 1 sent a message of 99 bytes in phase 'sums', where exactly 100 were "
            "expected");
}

TEST_P(MeshOver, NamesThePeerThatLeft) {
  const auto errors = testing::errors_of_roles(setups(2), [](net::Setup setup) {
    Mesh mesh = std::move(connect(std::move(setup)).lanes.front());
    mesh.begin_phase("sums");
    if (mesh.id() == 0) mesh.receive(1, {});
  });
  EXPECT_PRED2(contains, errors[0], "peer-lost: lost party 1 in phase 'sums'");
}

TEST(Mesh, CountsRoundsAsTheLongestChain) {
  run_roles(loopback_setups(3), [](Mesh& mesh) {
    const size_t next = (mesh.id() + 1) % 3;
    const size_t previous = (mesh.id() + 2) % 3;
    for (int round = 0; round < 7; ++round) mesh.exchange({next, {}}, {previous, {}});
    EXPECT_EQ(mesh.rounds(), 7U);

    mesh.begin_phase("a stream");
    for (int message = 0; message < 7; ++message) mesh.send(next, {});
    for (int message = 0; message < 7; ++message) mesh.receive(previous, {});
    EXPECT_EQ(mesh.rounds(), 1U);

    mesh.begin_phase("a token goes round");
    if (mesh.id() != 0) mesh.receive(previous, {});
    mesh.send(next, {});
    if (mesh.id() == 0) mesh.receive(previous, {});
    EXPECT_EQ(mesh.rounds(), mesh.id() == 1 ? 2U : 3U);
  });
}

// A mesh whose peer is a bare socket in the test's hands.
struct RawPeer {
  RawPeer() {
    std::array<int, 2> ends{};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data());
    mesh.attach(1, std::make_unique<Wire>(Descriptor(ends[0]), nullptr));
    socket = Descriptor(ends[1]);
    mesh.begin_phase("sums");
  }
  void write(const std::vector<uint8_t>& bytes) const {
    ASSERT_GT(::write(socket.get(), bytes.data(), bytes.size()), 0);
  }

  Mesh mesh{0, {"party 0", "party 1"}, Seconds(0.05)};
  Descriptor socket;
};

TEST(Mesh, RefusesAnAbsurdSizeWithoutAllocating) {
  RawPeer peer;
  peer.write({0xff, 0xff, 0xff, 0xff, 1, 0, 0, 0});
  EXPECT_PRED2(contains, error_of([&] { peer.mesh.receive_at_most(1, 1000); }),
               "4294967295 bytes in phase 'sums', where at most 1000 were expected");
}

TEST(Mesh, NamesThePhaseAndThePeerThatStaysSilent) {
  RawPeer peer;
  peer.write({4, 0, 0, 0, 1, 0, 0, 0, 'h', 'a'});
  EXPECT_EQ(error_of([&] { peer.mesh.receive_at_most(1, 1000); }),
            "timeout: timed out after 0.05 s in phase 'sums', waiting for party 1 to send");
}

// Only lower bounds: a busy machine can make anything slower.
TEST(Emulator, DelaysMessagesAndSharesTheBandwidthAmongPeers) {
  std::vector<net::Setup> setups = loopback_setups(3);
  for (net::Setup& setup : setups) setup.link = parse_link("40ms,16Mbit");
  run_roles(std::move(setups), [](Mesh& mesh) {
    std::vector<uint8_t> message(100'000);
    if (mesh.id() != 0) {
      mesh.receive(0, message);
      return mesh.send(0, {});
    }
    const Clock::time_point start = Clock::now();
    mesh.exchange(std::vector<Outgoing>{{1, message}, {2, message}},
                  std::vector<Incoming>{{1, {}}, {2, {}}});
    EXPECT_GE(seconds_since(start), 0.04 + 2 * 0.05);
  });
}

// If each message paid the delay, these would take an hour.
TEST(Emulator, PipelinedMessagesPayTheDelayOnce) {
  std::vector<net::Setup> setups = loopback_setups(2);
  for (net::Setup& setup : setups) setup.link = parse_link("1s,100Mbit");
  run_roles(std::move(setups), [](Mesh& mesh) {
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < 7200; ++i) {
      mesh.id() == 0 ? mesh.send(1, {}) : mesh.receive(0, {});
      ASSERT_LT(seconds_since(start), 60);
    }
  });
}

}  // namespace
}  // namespace reprise::net
