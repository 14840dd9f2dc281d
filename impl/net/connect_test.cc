#include "net/connect.h"

#include <gtest/gtest.h>
#include <sys/socket.h>

#include "net/peers.h"
#include "net/transport/certificates.h"
#include "testing/roles.h"
#include "testing/support.h"

namespace reprise::net {
namespace {

using testing::contains;
using testing::error_of;
using testing::loopback_setups;
using testing::TemporaryFolder;

std::vector<std::string> errors_of_connecting(std::vector<Setup> setups) {
  return testing::errors_of_roles(std::move(setups),
                                  [](Setup setup) { connect(std::move(setup)); });
}

TEST(Handshake, EveryRoleNamesTheFieldThatDiffers) {
  for (const std::string field : {"circuit", "--threads", "build", "run id"}) {
    auto setups = loopback_setups(3, 1);
    for (auto& setup : setups) {
      setup.terms = {{"task", "same"}, {field, setup.id == 1 ? "2" : "1"}};
      setup.lanes = setup.id == 1 ? 2 : 1;
    }
    for (const std::string& error : errors_of_connecting(std::move(setups))) {
      EXPECT_PRED2(contains, error, "disagrees in the handshake: " + field + " is '");
      EXPECT_PRED2(contains, error, "usage: ");
    }
  }
}

TEST(Handshake, RefusesAnotherPartyCount) {
  auto setups = loopback_setups(3);
  setups.pop_back();
  setups[1].parties = 2;
  setups[1].names.pop_back();
  setups[1].addresses.pop_back();
  for (const std::string& error : errors_of_connecting(std::move(setups))) {
    EXPECT_PRED2(contains, error, "party count is '");
  }
}

TEST(Handshake, AnnouncesWhatOnlyOneRoleKnowsAndOpensEveryLane) {
  auto setups = loopback_setups(3, 1);
  setups[3].terms["blocks"] = "5";
  for (auto& setup : setups) setup.lanes = 3;
  const auto errors = testing::errors_of_roles(std::move(setups), [](net::Setup setup) {
    const size_t id = setup.id;
    Network network = connect(std::move(setup));
    EXPECT_EQ(network.terms["blocks"], "5");
    EXPECT_EQ(network.lanes.size(), id == 3 ? 1U : 3U);
    for (Mesh& lane : network.lanes) lane.barrier();
  });
  EXPECT_EQ(errors, std::vector<std::string>(4, "no error"));
}

TEST(Handshake, NamesTheRoleThatNeverCame) {
  auto setups = loopback_setups(2);
  setups.pop_back();
  setups[0].patience = Seconds(0.1);
  EXPECT_PRED2(contains, errors_of_connecting(std::move(setups))[0],
               "phase 'handshake', waiting for party 1");
}

TEST(Handshake, IgnoresStrangers) {
  auto setups = loopback_setups(2);
  std::string why_not;
  const Descriptor silent = dial(setups[0].addresses[0], after(Seconds(60)), why_not);
  const Descriptor talker = dial(setups[0].addresses[0], after(Seconds(60)), why_not);
  const std::string request = "GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n";
  ASSERT_GT(write(talker.get(), request.data(), request.size()), 0);
  EXPECT_EQ(errors_of_connecting(std::move(setups)), std::vector<std::string>(2, "no error"));
}

TEST(Handshake, MalformedTermsAreRefused) {
  const Terms terms = {{"a", "line\nbreak"}, {"empty", ""}};
  std::vector<uint8_t> message = encode_terms(terms);
  EXPECT_EQ(decode_terms(message), terms);
  message.pop_back();
  EXPECT_FALSE(decode_terms(message));
  message.pop_back();
  EXPECT_FALSE(decode_terms(message));
}

TEST(Tls, RefusesAPeerWithAnotherKey) {
  for (const size_t impostor : {0, 1}) {
    const TemporaryFolder agreed;
    const TemporaryFolder forged;
    make_certificates(agreed.path(), 2, false);
    make_certificates(forged.path(), 2, false);
    std::filesystem::copy_file(certificate_path(agreed.path(), 1 - impostor),
                               certificate_path(forged.path(), 1 - impostor),
                               std::filesystem::copy_options::overwrite_existing);
    auto setups = loopback_setups(2);
    setups[impostor].certificates = forged.path();
    setups[1 - impostor].certificates = agreed.path();
    const auto errors = errors_of_connecting(std::move(setups));
    EXPECT_PRED2(contains, errors[1 - impostor], "certificate verify failed");
    EXPECT_NE(errors[impostor], "no error");
  }
}

TEST(Tls, RefusesAPeerWithoutIt) {
  const TemporaryFolder folder;
  make_certificates(folder.path(), 2, false);
  auto setups = loopback_setups(2);
  setups[0].certificates = folder.path();
  const auto errors = errors_of_connecting(std::move(setups));
  EXPECT_PRED2(contains, errors[0], "tls is 'on' here and 'off' there");
  EXPECT_PRED2(contains, errors[1], "tls is 'off' here and 'on' there");
}

TEST(Tls, KeysArePrivateAndNotReplacedUnasked) {
  const TemporaryFolder folder;
  make_certificates(folder.path(), 1, false);
  const std::string key = folder.read("party-0.key");
  EXPECT_EQ(std::filesystem::status(key_path(folder.path(), 0)).permissions(),
            std::filesystem::perms{0600});
  EXPECT_PRED2(contains, error_of([&] { make_certificates(folder.path(), 2, false); }), "--force");
  EXPECT_EQ(folder.read("party-0.key"), key);
  make_certificates(folder.path(), 1, true);
  EXPECT_NE(folder.read("party-0.key"), key);
}

TEST(Socket, KeepsAliveAtBothEnds) {
  const Descriptor listener = listen_at({"127.0.0.1", 0});
  std::string why_not;
  const Descriptor dialled = dial({"127.0.0.1", port_of(listener)}, after(Seconds(60)), why_not);
  pollfd event{listener.get(), POLLIN, 0};
  ASSERT_TRUE(wait_for({&event, 1}, after(Seconds(60))));
  const Descriptor accepted = accept_from(listener);
  for (const int socket : {dialled.get(), accepted.get()}) {
    int on = 0;
    socklen_t size = sizeof on;
    getsockopt(socket, SOL_SOCKET, SO_KEEPALIVE, &on, &size);
    EXPECT_EQ(on, 1);
  }
}

TEST(Socket, NamesAPortInUse) {
  const Descriptor held = listen_at({"127.0.0.1", 0});
  const uint16_t port = port_of(held);
  EXPECT_PRED2(contains, error_of([&] { listen_at({"127.0.0.1", port}); }),
               "cannot listen on port " + std::to_string(port));
}

TEST(Peers, TakesUntidyFilesAndRefusesBadLinesByNumber) {
  const TemporaryFolder folder;
  EXPECT_EQ(read_peers(folder.write("peers", "a-b.test:1  \r\n\r\n# c\r\n[::1]:65535")),
            (std::vector<Address>{{"a-b.test", 1}, {"::1", 65535}}));
  for (const std::string bad : {"host", "host 7000", "host:", "host:0", "host:65536", ":7000",
                                "::1:7000", "a:1 b:2", "first:1", "http://host:80"}) {
    EXPECT_PRED2(contains,
                 error_of([&] { read_peers(folder.write("peers", "first:1\n\n" + bad)); }),
                 "peers, line 3: ");
  }
}

TEST(Link, ReadsNamesAndPairs) {
  EXPECT_FALSE(parse_link("none"));
  EXPECT_EQ(parse_link("lan").value().text(), "0.5ms,2000Mbit");
  EXPECT_EQ(parse_link("wan").value().text(), "20ms,500Mbit");
  EXPECT_EQ(parse_link("130us, 10 Gbit/s").value().text(), "0.13ms,10000Mbit");
  for (const char* bad :
       {"", "20ms", "20,500", "20ms,500MB", "-1ms,1Mbit", "1ms,0Mbit", "nanms,1Mbit"}) {
    EXPECT_PRED2(contains, error_of([&] { parse_link(bad); }), "usage: --net is");
  }
}

}  // namespace
}  // namespace reprise::net
