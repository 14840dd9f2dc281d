#include "ot/base_ot.h"

#include <gtest/gtest.h>

#include <set>

#include "testing/roles.h"
#include "testing/support.h"

namespace reprise::ot {
namespace {

TEST(BaseOt, GivesTheChosenKeyAndEveryKeyIsFresh) {
  const std::vector<uint8_t> choices = {0, 1, 1, 0, 0, 1};
  std::set<Seed> seen;
  for (int run = 0; run < 2; ++run) {
    std::vector<KeyPair> sent;
    std::vector<Seed> received;
    testing::run_roles(testing::loopback_setups(2), [&](net::Mesh& mesh) {
      if (mesh.id() == 0) sent = send_base_ots(mesh, testing::prg(), 1, choices.size());
      if (mesh.id() == 1) received = receive_base_ots(mesh, testing::prg(), 0, choices);
    });
    for (size_t i = 0; i < choices.size(); ++i) {
      EXPECT_EQ(received.at(i), sent.at(i)[choices[i]]);
      seen.insert(sent[i].begin(), sent[i].end());
    }
  }
  EXPECT_EQ(seen.size(), 4 * choices.size());
}

TEST(BaseOt, RefusesWhatIsNoPoint) {
  ristretto::Point garbage;
  garbage.fill(0xff);
  const std::vector<uint8_t> choices = {1};
  const std::string refusal = "protocol: a peer sent an invalid Ristretto point";
  EXPECT_EQ(testing::error_of([&] { choose(garbage, choices, testing::prg()); }), refusal);
  EXPECT_EQ(testing::error_of([&] { choose(ristretto::Point{}, choices, testing::prg()); }),
            refusal);
  EXPECT_EQ(testing::error_of([&] { BaseSender(testing::prg()).keys({&garbage, 1}); }), refusal);
}

}  // namespace
}  // namespace reprise::ot
