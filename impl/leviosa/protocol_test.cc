// Honest parties.
#include <gtest/gtest.h>

#include "leviosa/test_parties.h"

namespace reprise::leviosa {
namespace {

TEST(Protocol, EveryWorkloadIsRight) {
  for (const Workload workload : {Workload::kTriples, Workload::kCircuit, Workload::kOle}) {
    for (const uint64_t prime : {kPrime20, kPrime25, kPrime64}) {
      for (const Batching batching : {Batching::kPerServer, Batching::kAcrossServers}) {
        const Outcome outcome = Trial{workload, {}, prime, batching}.run();
        EXPECT_TRUE(outcome.is_right) << outcome.errors[0] << ", " << outcome.errors[1];
      }
    }
  }
}

TEST(Watchlist, GivesEachPartyTheWatchedSeedsOfTheOther) {
  std::array<Watchlist, 2> lists;
  const Field field(kPrime25, select_isa());
  const CodeParameters parameters = parameters_for(field, {40}, 1317);
  testing::run_roles(testing::loopback_setups(2), [&](net::Mesh& mesh) {
    Party party(mesh, testing::prg(), field, parameters);
    lists[mesh.id()] = set_up_watchlist(party);
  });
  std::set<Seed> distinct;
  for (const size_t id : {0, 1}) {
    distinct.insert(lists[id].seeds.begin(), lists[id].seeds.end());
    ASSERT_EQ(std::set(lists[id].watched.begin(), lists[id].watched.end()).size(), 459);
    for (size_t i = 0; i < parameters.watched; ++i) {
      ASSERT_EQ(lists[id].peer_seeds[i], lists[1 - id].seeds[lists[id].watched[i]]);
    }
  }
  EXPECT_EQ(distinct.size(), 2 * parameters.length);
}

TEST(Watchlist, EveryServerIsWatchedEquallyOften) {
  net::Mesh unconnected(0, {"party 0", "party 1"}, Seconds(1));
  Party party(unconnected, testing::prg(), Field(kPrime25, select_isa()), kSmall);
  std::vector<size_t> counts(kSmall.length);
  for (size_t i = 0; i < 5000; ++i) {
    for (const size_t server : party.choose_watched()) ++counts.at(server);
  }
  EXPECT_TRUE(testing::looks_uniform(counts));
}

TEST(Triples, SharesAndTheirSumsAreUniformAndFresh) {
  std::set<Element> seen;
  size_t shares = 0;
  std::vector<size_t> counts(8);
  for (size_t run = 0; run < 20; ++run) {
    const Outcome outcome = Trial{.prime = kPrime64}.run();
    for (size_t i = 0; i < outcome.outputs[0].size(); ++i) {
      const Element first = outcome.outputs[0][i];
      const Element second = outcome.outputs[1][i];
      for (const Element value : {first, second, Element((Wide{first} + second) % kPrime64)}) {
        seen.insert(value);
        ++shares;
        ++counts[value >> 61];
      }
    }
  }
  EXPECT_EQ(seen.size(), shares);
  EXPECT_TRUE(testing::looks_uniform(counts));
}

// With all inputs zero and words that hide nothing, only pads and OLEs mask these flights. A pad or
// an OLE used twice would show as a repeated element.
TEST(Servers, NoPadOrOleIsUsedTwice) {
  Trial trial{.workload = Workload::kCircuit, .prime = kPrime64, .inputs = {0, 0}};
  std::vector<Element> sent;
  trial.parties[0].on_word = [](Party&, BlockKind, size_t, Vector word) {
    std::fill(word.begin(), word.end(), 0);
  };
  trial.parties[0].on_flight = [&](Party&, Flight flight, Message& message, MutableBytes&) {
    if (flight != Flight::kPaddedEntries && flight != Flight::kDifferences) return;
    sent.resize(sent.size() + message.size() / 8);
    std::copy(message.begin(), message.end(), mutable_bytes_of(sent).last(message.size()).begin());
  };
  trial.run();
  EXPECT_GT(sent.size(), 1000);
  EXPECT_EQ(std::set(sent.begin(), sent.end()).size(), sent.size());
}

TEST(Audit, MasksAreFreshAndFillTheirCode) {
  Trial trial{.workload = Workload::kCircuit, .prime = kPrime64};
  std::set<Element> entries;
  std::vector<bool> in_l;
  trial.parties[1].on_word = [&](Party& party, BlockKind purpose, size_t, Vector word) {
    if (purpose != BlockKind::kMask) return;
    entries.insert(word.begin(), word.end());
    in_l.push_back(party.code().contains(word, Degree::kSingle));
  };
  EXPECT_TRUE(trial.run().is_right);
  EXPECT_EQ(entries.size(), 9 * kSmall.length);
  EXPECT_EQ(in_l, std::vector({true, true, true, false, false, false, false, false, false}));
}

TEST(ActiveOle, TheInterceptIsAWholeWordOfTheLargerCode) {
  Trial trial{.workload = Workload::kOle};
  std::vector<bool> in_l;
  trial.parties[0].on_word = [&](Party& party, BlockKind purpose, size_t, Vector word) {
    if (purpose == BlockKind::kInput) in_l.push_back(party.code().contains(word, Degree::kSingle));
  };
  EXPECT_TRUE(trial.run().is_right);
  EXPECT_EQ(in_l, std::vector({true, true, false, false}));
}

}  // namespace
}  // namespace reprise::leviosa
