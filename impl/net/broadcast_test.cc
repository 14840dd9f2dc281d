#include "net/broadcast.h"

#include <gtest/gtest.h>

#include <set>

#include "core/commitment.h"
#include "net/coin_toss.h"
#include "testing/roles.h"
#include "testing/support.h"

namespace reprise::net {
namespace {

using testing::contains;
using Role = std::function<void(Mesh&)>;

// What party 0 says when party 2 cheats. All stay connected until the honest two are done.
std::string complaint(const Role& honest, const Role& cheat) {
  std::array<std::string, 3> errors;
  testing::run_roles(testing::loopback_setups(3), [&](Mesh& mesh) {
    errors.at(mesh.id()) = testing::error_of([&] { (mesh.id() == 2 ? cheat : honest)(mesh); });
  });
  EXPECT_NE(errors[1], "no error");
  return errors[0];
}

// As party 2: hears both others, and answers each with what `reply` makes of party 0's message.
void answer(Mesh& mesh, size_t size, const std::function<void(size_t, MutableBytes)>& reply) {
  std::vector<uint8_t> message(size);
  mesh.receive(1, message);
  mesh.receive(0, message);
  for (const size_t peer : {0, 1}) {
    reply(peer, message);
    mesh.send(peer, message);
  }
}

void reflect(size_t /*peer*/, MutableBytes /*message*/) {}
void equivocate(size_t peer, MutableBytes message) { message[20] = static_cast<uint8_t>(peer); }
void toss_once(Mesh& mesh) { CoinToss(mesh, testing::prg()).toss(); }

TEST(Commitment, OpensOnlyAsItWasMade) {
  const Seed nonce = random_seed();
  const Bytes message = bytes_of("heads");
  const Digest commitment = commit({"test", 1, 2}, nonce, message);
  EXPECT_TRUE(opens(commitment, {"test", 1, 2}, nonce, message));
  EXPECT_FALSE(opens(commitment, {"test", 1, 2}, nonce, bytes_of("tails")));
  EXPECT_FALSE(opens(commitment, {"test", 1, 2}, random_seed(), message));
  EXPECT_FALSE(opens(commitment, {"tent", 1, 2}, nonce, message));
  EXPECT_FALSE(opens(commitment, {"test", 0, 2}, nonce, message));
  EXPECT_FALSE(opens(commitment, {"test", 1, 3}, nonce, message));
}

TEST(Broadcast, GivesEveryMessageInOrder) {
  testing::run_roles(testing::loopback_setups(3), [](Mesh& mesh) {
    const std::array<uint8_t, 2> own = {static_cast<uint8_t>(mesh.id()), 7};
    EXPECT_EQ(broadcast(mesh, own), (std::vector<uint8_t>{0, 7, 1, 7, 2, 7}));
  });
}

TEST(Broadcast, CatchesDifferentMessages) {
  const Role cheat = [](Mesh& mesh) {
    answer(mesh, sizeof(Digest), equivocate);
    answer(mesh, sizeof(Digest), reflect);
  };
  EXPECT_PRED2(contains, complaint([](Mesh& mesh) { broadcast(mesh, Digest{}); }, cheat),
               "party 1 heard another broadcast");
}

TEST(CoinToss, GivesAllTheSameFreshSeedInOneRound) {
  std::array<std::set<Seed>, 4> seeds;
  testing::run_roles(testing::loopback_setups(seeds.size()), [&](Mesh& mesh) {
    CoinToss coins(mesh, testing::prg());
    for (int i = 0; i < 10; ++i) seeds.at(mesh.id()).insert(coins.toss());
    EXPECT_EQ(mesh.rounds(), 11U);
  });
  EXPECT_EQ(seeds[0].size(), 10U);
  for (const std::set<Seed>& other : seeds) EXPECT_EQ(other, seeds[0]);
}

TEST(CoinToss, CatchesReflectedAndDifferentCommitments) {
  const auto cheat = [](auto first_reply) {
    return [=](Mesh& mesh) {
      answer(mesh, sizeof(CoinToss::Message), first_reply);
      answer(mesh, sizeof(CoinToss::Message), reflect);
    };
  };
  EXPECT_PRED2(contains, complaint(toss_once, cheat(reflect)), "party 2 cheated");
  EXPECT_PRED2(contains, complaint(toss_once, cheat(equivocate)), "heard other commitments");
}

}  // namespace
}  // namespace reprise::net
