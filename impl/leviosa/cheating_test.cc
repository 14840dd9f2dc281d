// Each cheat, with either party corrupt. The honest one must abort at the right check, or be right.
#include <fcntl.h>
#include <gtest/gtest.h>

#include <cmath>

#include "core/files/descriptor.h"
#include "leviosa/ole/ring_ole.h"
#include "leviosa/test_parties.h"

namespace reprise::leviosa {
namespace {

using enum Workload;
using testing::contains;

const std::vector<size_t> kWatchList{0, 5, 11, 16, 22, 27, 33, 39};
constexpr size_t kWatched = 11;
constexpr size_t kUnwatched = 3;

// Adds to one slot of one block, before it is encoded.
Behaviour wrong_block(BlockKind purpose, size_t index, size_t slot = 0) {
  return {.on_block = [=](Party& party, BlockKind now, size_t at, Vector block) {
    if (now == purpose && at == index) block[slot] = party.field().add(block[slot], 1);
  }};
}

// Adds x^power to a word.
Behaviour high_degree(size_t input, size_t power) {
  return {.on_word = [=](Party& party, BlockKind purpose, size_t at, Vector word) {
    const Field& field = party.field();
    for (size_t j = 0; purpose == BlockKind::kInput && at == input && j < word.size(); ++j) {
      word[j] = field.add(word[j], field.power(party.code().server_point(j), power));
    }
  }};
}

Behaviour altering(Flight flight, const std::function<void(Party&, Message&)>& alter) {
  return {.on_flight = [=](Party& party, Flight now, Message& message, MutableBytes&) {
    if (now == flight) alter(party, message);
  }};
}

// Flips a bit in the servers' parts of the first such flight.
Behaviour flipping(Flight flight, const std::vector<size_t>& servers) {
  return altering(flight, [=, done = false](Party&, Message& message) mutable {
    if (std::exchange(done, true)) return;
    for (const size_t server : servers) message[server * (message.size() / kSmall.length)] ^= 1;
  });
}

template <class Change>
void change_row(Party& party, MutableBytes row, Change change) {
  std::vector<Element> elements(row.size() * 8 / party.field().bits());
  party.unpack(row, elements);
  change(elements);
  party.field().pack(elements, row);
}

enum class End { kFirst, kLast };  // f and delta; in an answer, f and h

Behaviour wrong_at(Flight flight, End end, const std::vector<size_t>& servers) {
  return altering(flight, [=](Party& party, Message& message) {
    const size_t size = message.size() / kSmall.length;
    for (const size_t server : servers) {
      change_row(party, {&message[server * size], size}, [&](std::vector<Element>& row) {
        Element& element = end == End::kFirst ? row.front() : row.back();
        element = party.field().add(element, 1);
      });
    }
  });
}

// Adds 1 to the servers' entries of the first output word.
Behaviour wrong_output(size_t first_server, size_t servers) {
  return altering(Flight::kOutput, [=](Party& party, Message& message) {
    const MutableBytes word(message.data(), party.field().packed_bytes(kSmall.length));
    change_row(party, word, [&](std::vector<Element>& entries) {
      for (size_t j = first_server; j < first_server + servers; ++j) {
        entries[j] = party.field().add(entries[j], 1);
      }
    });
  });
}

void expect_rate(size_t hits, size_t trials, double expected) {
  const auto count = static_cast<double>(trials);
  EXPECT_NEAR(static_cast<double>(hits) / count, expected,
              5 * std::sqrt(expected * (1 - expected) / count));
}

class Cheat : public ::testing::TestWithParam<size_t> {
 protected:
  static size_t corrupt() { return GetParam(); }
  static size_t honest() { return 1 - GetParam(); }

  static Trial trial_of(Behaviour cheat, Workload workload = kTriples) {
    Trial trial{workload};
    cheat.skips_all = true;
    trial.parties[corrupt()] = std::move(cheat);
    trial.parties[honest()].watched = kWatchList;
    return trial;
  }

  static void expect_caught(const Trial& trial, const std::string& cause) {
    const Outcome outcome = trial.run();
    EXPECT_PRED2(contains, outcome.errors[honest()], cause);
    EXPECT_TRUE(outcome.outputs[honest()].empty());
  }

  // And without that check, nobody notices that the outputs are wrong.
  static void expect_caught_only_by(Check check, Trial trial, const std::string& cause) {
    expect_caught(trial, cause);
    trial.parties[honest()].skipped = {check};
    const Outcome outcome = trial.run();
    EXPECT_EQ(outcome.errors[honest()], "no error");
    EXPECT_FALSE(outcome.is_right);
  }
};

INSTANTIATE_TEST_SUITE_P(EitherParty, Cheat, ::testing::Values(0, 1));

TEST_P(Cheat, EncodingOutsideL) {
  for (const size_t server : {kWatched, kUnwatched, kSmall.length - 2}) {
    const auto one_entry = [=](Party& party, BlockKind purpose, size_t index, Vector word) {
      if (purpose != BlockKind::kInput || index != 1) return;
      word[server] = party.field().add(word[server], 1);
    };
    expect_caught(trial_of({.on_word = one_entry}), "degree test");
  }
  expect_caught_only_by(Check::kDegree, trial_of(high_degree(1, kSmall.dimension)), "degree test");
}

TEST_P(Cheat, WrongReducedBlock) {
  expect_caught_only_by(Check::kEquality, trial_of(wrong_block(BlockKind::kReduced, 0)),
                        "equality test");
}

// Where a secret lay, and what it was. The kernel reads the place, which may have been freed.
class Trace {
 public:
  explicit Trace(Bytes secret)
      : place_(reinterpret_cast<off_t>(secret.last(kSize).data())), content_(read()) {}

  bool remains() const { return read() == content_; }

 private:
  static constexpr size_t kSize = 16;

  std::array<uint8_t, kSize> read() const {
    const Descriptor memory(open("/proc/self/mem", O_RDONLY | O_CLOEXEC));
    std::array<uint8_t, kSize> bytes{};
    return pread(memory.get(), bytes.data(), kSize, place_) < 0 ? decltype(bytes){} : bytes;
  }

  off_t place_;
  std::array<uint8_t, kSize> content_;
};

TEST_P(Cheat, AnAbortWipesTheSeedsAndOles) {
  std::vector<Trace> traces;
  Trial trial = trial_of(wrong_block(BlockKind::kReduced, 0));
  trial.parties[honest()].on_ready = [&](const Watchlist& watchlist, const RandomOles& oles) {
    traces = {Trace(bytes_of(watchlist.seeds)), Trace(bytes_of(watchlist.peer_seeds)),
              Trace(bytes_of(oles.results(kWatched, 0, 8)))};
  };
  expect_caught(trial, "equality test");
  ASSERT_EQ(traces.size(), 3);
  for (const Trace& trace : traces) EXPECT_FALSE(trace.remains());

  const Trace of_plain_memory(std::vector<uint8_t>(128, 0xab));
  EXPECT_TRUE(of_plain_memory.remains());
}

TEST_P(Cheat, WrongWireCopy) {
  for (const size_t block : {0, 2, 4, 8, 10}) {  // operands of both layers, and outputs
    expect_caught_only_by(Check::kPermutation,
                          trial_of(wrong_block(BlockKind::kWired, block), kCircuit),
                          "permutation test");
  }
}

TEST_P(Cheat, KeyVaryingBetweenSlots) {
  expect_caught_only_by(Check::kPermutation, trial_of(wrong_block(BlockKind::kWired, 0, 2)),
                        "permutation test");
}

TEST_P(Cheat, NonZeroPadding) {
  expect_caught(trial_of(wrong_block(BlockKind::kWired, 1, 3), kCircuit), "permutation test");
}

TEST_P(Cheat, WrongDeltaOrF) {
  for (const End end : {End::kFirst, End::kLast}) {
    expect_caught(trial_of(wrong_at(Flight::kDifferences, end, {1, kWatched})), "watchlist saw");
    expect_caught(trial_of(wrong_at(Flight::kDifferences, end, {1, 2, 38})), "equality test");
    expect_caught(trial_of(wrong_at(Flight::kDifferences, end, {38})), "equality test");
  }
}

TEST_P(Cheat, OpeningSecondAndForcingAPass) {
  Behaviour cheat = wrong_block(BlockKind::kReduced, 0);
  cheat.on_flight = [](Party& party, Flight flight, Message& message, MutableBytes& incoming) {
    if (flight != Flight::kTestOpening) return;
    party.exchange(flight, {}, incoming);
    message.assign(incoming.begin(), incoming.end());
    incoming = {};
    change_row(party, message, [&](std::vector<Element>& entries) {
      for (Element& entry : entries) entry = party.field().negate(entry);
    });
  };
  expect_caught_only_by(Check::kWatchlist, trial_of(cheat), "watchlist saw");
}

TEST_P(Cheat, AlteredOutputShare) {
  expect_caught(trial_of(wrong_output(kWatched, 1), kCircuit), "watchlist saw");
  expect_caught_only_by(Check::kMembership, trial_of(wrong_output(kUnwatched, 1), kCircuit),
                        "no codeword");
}

TEST_P(Cheat, OutputShiftedByACodeword) {
  expect_caught_only_by(Check::kWatchlist, trial_of(wrong_output(0, kSmall.length), kCircuit),
                        "watchlist saw");
}

// Both would pass if every coefficient were 1.
TEST_P(Cheat, ErrorsThatCancel) {
  const auto by_the_masks = [](Party& party, BlockKind purpose, size_t index, Vector block) {
    const bool is_equality_mask = purpose == BlockKind::kMask && index >= 9;
    if (is_equality_mask || (purpose == BlockKind::kReduced && index == 0)) {
      block[0] = party.field().add(block[0], 1);
    }
  };
  const auto by_each_other = [](Party& party, BlockKind purpose, size_t index, Vector block) {
    if (purpose != BlockKind::kReduced || index > 1) return;
    block[0] = party.field().add(block[0], index == 0 ? 1 : kPrime25 - 1);
  };
  expect_caught(trial_of({.on_block = by_the_masks}), "equality test");
  expect_caught(trial_of({.on_block = by_each_other}), "equality test");
}

TEST_P(Cheat, PaddedEntryThatIsNotTheShare) {
  expect_caught(trial_of(flipping(Flight::kPaddedEntries, {kWatched})), "watchlist saw");
  // Nobody reads that one.
  EXPECT_TRUE(trial_of(flipping(Flight::kPaddedEntries, {kUnwatched})).run().is_right);

  // Now the share that it uses is off, and its padded entry is the right one.
  Behaviour cheat = flipping(Flight::kPaddedEntries, {kUnwatched});
  cheat.on_word = [](Party&, BlockKind purpose, size_t index, Vector word) {
    if (purpose == BlockKind::kInput && index == 0) word[kUnwatched] ^= 1;
  };
  expect_caught(trial_of(cheat), "degree test");
}

// Gives right answers, but on coins of its own.
class OwnCoins final : public PassiveOle {
 public:
  OwnCoins(std::unique_ptr<PassiveOle> ole, Stream replaced)
      : ole_(std::move(ole)), as_sender_(replaced == Stream::kSenderCoins) {}

  size_t largest_batch() const override { return ole_->largest_batch(); }
  Sizes message_bytes(size_t count) const override { return ole_->message_bytes(count); }
  void request(const Seed& coins, ConstVector x, Bytes invitation, MutableBytes out) override {
    ole_->request(as_sender_ ? coins : Seed{}, x, invitation, out);
  }
  void reply(const Seed& coins, ConstVector a, ConstVector b, Bytes request,
             MutableBytes out) override {
    ole_->reply(as_sender_ ? Seed{} : coins, a, b, request, out);
  }
  void finish(const Seed& coins, ConstVector x, Bytes invitation, Bytes reply,
              Vector out) override {
    ole_->finish(as_sender_ ? coins : Seed{}, x, invitation, reply, out);
  }

 private:
  std::unique_ptr<PassiveOle> ole_;
  bool as_sender_;
};

std::unique_ptr<PassiveOle> ring_ole(const Field& field, bool floods = true) {
  RingShape shape = RingShape::choose(field, 30);
  if (!floods) shape.flood_bits = 1;
  return make_ring_ole(field, shape, Seed{});
}

TEST_P(Cheat, DeviatingInThePassiveOle) {
  const auto on_the_ring = [](Behaviour cheat) {
    const auto usual = [](const Field& field) { return ring_ole(field); };
    if (!cheat.ole) cheat.ole = usual;
    Trial trial = trial_of(cheat);
    trial.parties[honest()].ole = usual;
    return trial;
  };
  expect_caught(on_the_ring(flipping(Flight::kRequests, {kWatched})), "replay");
  expect_caught(on_the_ring(flipping(Flight::kReplies, {kWatched})), "replay");
  expect_caught(on_the_ring(flipping(Flight::kRequests, {kUnwatched})), "equality test");
  for (const Stream replaced : {Stream::kSenderCoins, Stream::kReceiverCoins}) {
    const auto own_coins = [=](const Field& field) {
      return std::make_unique<OwnCoins>(ring_ole(field), replaced);
    };
    expect_caught(on_the_ring({.ole = own_coins}), "replay");
  }

  // Its results are right, so nothing but the replay can see it, and across servers there is none.
  Trial unflooded = on_the_ring({.ole = [](const Field& field) { return ring_ole(field, false); }});
  expect_caught(unflooded, "replay");
  unflooded.batching = Batching::kAcrossServers;
  EXPECT_TRUE(unflooded.run().is_right);
  unflooded.batching = Batching::kPerServer;
  unflooded.parties[honest()].skipped = {Check::kReplay};
  EXPECT_TRUE(unflooded.run().is_right);
}

TEST_P(Cheat, WrongResultAcrossServers) {
  Trial trial = trial_of(flipping(Flight::kReplies, {0}));
  trial.batching = Batching::kAcrossServers;
  expect_caught(trial, "replay");
}

TEST_P(Cheat, InTheWatchlistsOt) {
  const auto with_ot = [](const Behaviour& cheat) {
    Trial trial = trial_of(cheat);
    trial.uses_ot = true;
    return trial;
  };
  expect_caught(with_ot({.watched = {1, 2, 3, 4, 5, 6, 7, 8, 9}}), "secret of the watchlist");

  // The honest party must not hand back what a bad share made it find.
  Trial bad_share = with_ot({});
  bool heard_it = false;
  bad_share.parties[corrupt()].on_flight =
      altering(Flight::kSyndromes, [](Party&, Message& message) { message[8] ^= 1; }).on_flight;
  bad_share.parties[honest()].on_flight =
      altering(Flight::kSecret, [&](Party&, Message&) { heard_it = true; }).on_flight;
  expect_caught(bad_share, "secret of the watchlist");
  EXPECT_FALSE(heard_it);

  // One OT's choice is 0 in half of the columns and 1 in the others.
  const auto inconsistent = [](Party&, Message& matrix) {
    for (size_t column = 0; column < 64; ++column) matrix[column * (matrix.size() / 127)] ^= 1;
  };
  expect_caught(with_ot(altering(Flight::kMatrix, inconsistent)), "OT extension");
}

TEST_P(Cheat, InTheCoinToss) {
  const auto fair = [](std::vector<TossRound>&, size_t) {};
  const auto wrong = [](std::vector<TossRound>& all, size_t id) { all.back()[id].opening[3] ^= 1; };
  const auto reflected = [](std::vector<TossRound>& all, size_t id) {
    all.back()[id] = all.back()[1 - id];
  };
  const auto replayed = [](std::vector<TossRound>& all, size_t id) {
    all.back()[id].next_commitment = all[0][id].next_commitment;
    if (all.size() > 1) all.back()[id].opening = all[1][id].opening;
  };
  // Two tosses, and nothing else.
  const auto error_against = [](const Behaviour& cheat) {
    return testing::errors_of_roles(testing::loopback_setups(2), [&](net::Setup setup) {
      net::Network network = net::connect(std::move(setup));
      net::Mesh& mesh = network.lanes.front();
      const Behaviour usual;
      Deviant deviant(mesh, mesh.id() == corrupt() ? cheat : usual);
      Party party(mesh, testing::prg(), Field(kPrime25, select_isa()), kSmall);
      party.toss();
      party.toss();
      mesh.barrier();
    })[honest()];
  };
  EXPECT_EQ(error_against(Behaviour{.rig = fair}), "no error");
  for (const Behaviour& cheat :
       {Behaviour{.rig = wrong}, Behaviour{.rig = reflected}, Behaviour{.rig = replayed}}) {
    EXPECT_PRED2(contains, error_against(cheat), "did not open its own commitment");
  }
  expect_caught(trial_of(Behaviour{.rig = wrong}), "did not open its own commitment");
}

TEST_P(Cheat, ActiveOleOutsideL) {
  expect_caught_only_by(Check::kDegree, trial_of(high_degree(0, kSmall.dimension), kOle),
                        "degree test");
  expect_caught(trial_of(wrong_at(corrupt() == 0 ? Flight::kAnswers : Flight::kDifferences,
                                  End::kLast, {kWatched}),
                         kOle),
                "watchlist saw");
  if (corrupt() == 1) return;  // only the sender has a B
  expect_caught_only_by(Check::kMembership, trial_of(high_degree(2, 2 * kSmall.dimension), kOle),
                        "no codeword");
}

TEST_P(Cheat, MalformedMessages) {
  for (const Flight flight : {Flight::kRequests, Flight::kReplies, Flight::kPaddedEntries,
                              Flight::kDifferences, Flight::kTestOpening, Flight::kOutput}) {
    const auto against = [&](const std::function<void(Party&, Message&)>& alter) {
      return trial_of(altering(flight, alter), kCircuit);
    };
    expect_caught(against([](Party&, Message& message) { message.pop_back(); }), "were expected");
    expect_caught(against([](Party&, Message& message) { message.push_back(0); }), "expected");
    expect_caught(against([](Party&, Message&) { fail(Fault::kSystem, "gone"); }), "peer-lost");
    if (flight == Flight::kPaddedEntries) continue;  // under a pad, any bytes are as likely
    const auto too_large = [](Party&, Message& message) {
      const size_t start = kUnwatched * (message.size() / kSmall.length);
      std::fill_n(&message[start], 7, 0xff);
    };
    expect_caught(against(too_large), "outside the field");
  }
}

TEST_P(Cheat, EscapesTheWatchlistAtTheFormulasRate) {
  const size_t trials = testing::sample_size(400);
  for (const auto& servers : {std::vector<size_t>{7}, {0, 9, 20, 31, 39}}) {
    Trial trial = trial_of(wrong_at(Flight::kDifferences, End::kLast, servers));
    trial.parties[honest()].watched.clear();
    size_t escapes = 0;
    for (size_t i = 0; i < trials; ++i) {
      const std::string error = trial.run().errors[honest()];
      ASSERT_TRUE(contains(error, "equality test") || contains(error, "watchlist saw")) << error;
      escapes += contains(error, "equality test") ? 1 : 0;
    }
    double formula = 1;  // C(n - m, t) / C(n, t)
    for (size_t i = 0; i < kSmall.watched; ++i) {
      formula *= 1 - static_cast<double>(servers.size()) / static_cast<double>(kSmall.length - i);
    }
    std::printf("m = %zu: %zu of %zu escaped; formula %.3f\n", servers.size(), escapes, trials,
                formula);
    expect_rate(escapes, trials, formula);
  }
}

// In an OLE a wrong f adds the receiver's share of x to its result, and a wrong delta adds a slope.
// If the shares of zero were zero, the first would let just the input 0 through.
TEST_P(Cheat, AbortsDoNotDependOnTheHonestInput) {
  const size_t trials = testing::sample_size(150);
  for (const Workload workload : {kOle, kCircuit}) {
    if (workload == kOle && corrupt() == 1) continue;
    for (const Element input : {0, 99}) {
      const Flight flight = workload == kOle ? Flight::kAnswers : Flight::kDifferences;
      Trial trial = trial_of(wrong_at(flight, End::kFirst, {7}), workload);
      trial.parties[honest()].watched.clear();
      trial.inputs[honest()] = input;
      size_t early = 0;
      for (size_t i = 0; i < trials; ++i) {
        const std::string error = trial.run().errors[honest()];
        ASSERT_PRED2(contains, error, "cheated");
        early += contains(error, "watchlist saw") ? 1 : 0;
      }
      expect_rate(early, trials, 0.2);
    }
  }
}

}  // namespace
}  // namespace reprise::leviosa
