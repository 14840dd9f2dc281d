#include <gtest/gtest.h>

#include <set>

#include "ot/iknp.h"
#include "ot/short_secrets.h"
#include "ot/silent.h"
#include "ot/soft_spoken.h"
#include "testing/roles.h"
#include "testing/support.h"

namespace reprise::ot {
namespace {

Seed seed_of(Label label) { return std::bit_cast<Seed>(label); }

TEST(Hash, IsItsFormulaOnEveryTier) {
  auto generator = testing::seeded_generator();
  std::vector<Label> in(2501);
  testing::fill_randomly(generator, mutable_bytes_of(in));
  for (const Isa isa : supported_isas()) {
    std::vector<Label> out = in;
    Hash hash({1}, isa);
    hash.start_batch(2, 3);
    hash.apply(out, out.data(), Label{5, 7});
    for (size_t i = 0; i < in.size(); ++i) {
      const auto x = std::bit_cast<std::array<uint32_t, 4>>(in[i] ^ Label{5, 7});
      const auto mixed = std::bit_cast<Label>(std::array{x[0] ^ x[1], x[0], x[2] ^ x[3], x[2]});
      std::array<Block, 1> block = {seed_of(mixed)};
      Aes128(seed_of(Label{1 + 3 * Hash::kTweaks + i % Hash::kTweaks, 2})).encrypt(block);
      ASSERT_EQ(seed_of(out[i] ^ mixed), block[0]) << i;
    }
  }
}

TEST(Hash, GivesEachStreamAndBatchItsOwnTweaks) {
  Hash hash({1}, select_isa());
  std::set<Seed> seen;
  for (uint64_t i = 0; i < 9; ++i) {
    std::vector<Label> labels(Hash::kTweaks);
    hash.start_batch(i / 3, i % 3);
    hash.apply(labels, labels.data());
    for (const Label label : labels) seen.insert(seed_of(label));
  }
  EXPECT_EQ(seen.size(), 9 * Hash::kTweaks);
}

// Checks that the labels differ by the offset where the choice is 1, and returns how often it is.
size_t count_choices(std::span<const Label> sent, std::span<const Label> received, Label offset) {
  size_t ones = 0;
  size_t wrong = 0;
  for (size_t i = 0; i < received.size(); ++i) {
    const uint64_t choice = received[i][0] & 1;
    const Label difference = received[i] ^ sent[i] ^ (offset & -choice);
    wrong += (difference[0] | difference[1]) != 0;
    ones += choice;
  }
  EXPECT_EQ(wrong, 0U);
  return ones;
}

TEST(SoftSpoken, CorrelatesAndHidesTheChoices) {
  constexpr size_t kCount = 4 * kRowGroup;
  auto generator = testing::seeded_generator();
  std::vector<KeyPair> pairs(kIknpColumns);
  testing::fill_randomly(generator, mutable_bytes_of(pairs));
  std::vector<uint8_t> bits;
  std::vector<Seed> keys;
  keys.reserve(pairs.size());
  for (const KeyPair& pair : pairs) keys.push_back(pair[bits.emplace_back(generator() % 2)]);

  std::set<Seed> seen;
  std::vector<size_t> counts(256);
  std::vector<uint8_t> message(soft_spoken::message_bytes(kCount));
  for (const Isa isa : {Isa::kPortable, select_isa()}) {
    const auto received = soft_spoken::receive(pairs, kCount, testing::prg(isa), message);
    const auto sent = soft_spoken::send(bits, keys, kCount, select_isa(), message);
    const size_t ones = count_choices(sent, received, row_of_choices(bits) | kLowestBit);
    EXPECT_TRUE(testing::looks_uniform({ones, kCount - ones}));
    for (const Label label : received) seen.insert(seed_of(label));
    for (const uint8_t byte : message) ++counts[byte];
  }
  EXPECT_EQ(seen.size(), 2 * kCount);
  EXPECT_TRUE(testing::looks_uniform(counts));
}

TEST(Transfers, StartSilentOtWithUnderHalfAMegabyte) {
  testing::run_roles(testing::loopback_setups(2), [](net::Mesh& mesh) {
    const Transfers transfers(mesh, testing::prg(), 2, Method::kSilent, {1});
    EXPECT_LT(mesh.traffic().bytes_sent, 500'000U);
  });
}

// What one party saw, by peer.
struct View {
  std::array<std::vector<KeyPair>, 3> sent;
  std::array<std::vector<Seed>, 3> received;
  std::array<std::vector<uint8_t>, 3> choices;
};

View run_transfers(net::Mesh& mesh, Method method) {
  const std::vector<Isa> isas = supported_isas();
  Transfers transfers(mesh, testing::prg(isas[mesh.id() * (isas.size() - 1) / 2]), 3, method, {9});
  std::vector<Transfers::Demand> demands;
  for (size_t peer = 0; peer < 3; ++peer) {
    if (peer != mesh.id()) demands.push_back({peer, 64 + 4608 * mesh.id(), 64 + 4608 * peer});
  }
  View view;
  for (int round = 0; round < 2; ++round) {
    transfers.run(
        demands,
        [&](size_t demand, size_t, auto zeros, auto ones) {
          for (size_t i = 0; i < zeros.size(); ++i) {
            view.sent[demands[demand].peer].push_back({seed_of(zeros[i]), seed_of(ones[i])});
          }
        },
        [&](size_t demand, size_t, auto chosen, auto bits) {
          for (size_t i = 0; i < chosen.size(); ++i) {
            view.received[demands[demand].peer].push_back(seed_of(chosen[i]));
            view.choices[demands[demand].peer].push_back(bits[i / 64] >> i % 64 & 1);
          }
        });
  }
  return view;
}

TEST(Transfers, GiveFreshKeysAndUniformChoicesAcrossTiers) {
  for (const Method method : {Method::kIknp, Method::kSilent}) {
    std::array<View, 3> views;
    testing::run_roles(testing::loopback_setups(3),
                       [&](net::Mesh& mesh) { views[mesh.id()] = run_transfers(mesh, method); });
    std::set<Seed> seen;
    size_t keys = 0;
    std::vector<size_t> choice_patterns(16);
    for (size_t from = 0; from < 3; ++from) {
      for (const size_t to : {(from + 1) % 3, (from + 2) % 3}) {
        const std::vector<KeyPair>& sent = views[from].sent[to];
        const std::vector<uint8_t>& choices = views[to].choices[from];
        ASSERT_EQ(sent.size(), 2 * (64 + 4608 * from));
        for (size_t i = 0; i < sent.size(); ++i) {
          ASSERT_EQ(views[to].received[from].at(i), sent[i][choices.at(i)]);
          Seed difference;
          for (size_t j = 0; j < 16; ++j) difference[j] = sent[i][0][j] ^ sent[i][1][j];
          seen.insert({sent[i][0], sent[i][1], difference});
          keys += 3;
        }
        for (size_t i = 0; i < choices.size(); i += 4) {
          ++choice_patterns[choices[i] + 2 * choices[i + 1] + 4 * choices[i + 2] +
                            8 * choices[i + 3]];
        }
      }
    }
    EXPECT_EQ(seen.size(), keys);
    EXPECT_TRUE(testing::looks_uniform(choice_patterns));
  }
}

struct SilentPair {
  static constexpr Label kOffset = {0x1234567, 0x89abcdef};

  SilentPair(const Lpn& lpn, bool secret_is_zero) {
    auto generator = testing::seeded_generator();
    Buffer<Label> sent(lpn.stock());
    Buffer<Label> received(lpn.stock());
    testing::fill_randomly(generator, mutable_bytes_of(sent));
    for (size_t i = 0; i < sent.size(); ++i) {
      const bool choice = (sent[i][0] & 1) != 0 && !(secret_is_zero && i < lpn.dimension);
      sent[i] &= ~kLowestBit;
      received[i] = choice ? sent[i] ^ kOffset : sent[i];
    }
    sender = std::make_unique<SilentEnd>(lpn, std::move(sent), kOffset, Seed{3}, select_isa());
    receiver =
        std::make_unique<SilentEnd>(lpn, std::move(received), std::nullopt, Seed{3}, select_isa());
  }

  // Checks the correlation, and gives the number of choices that are 1.
  size_t extend(size_t count) const {
    std::vector<uint8_t> message(sender->message_bytes(count));
    std::vector<Label> keys;
    sender->extend(count, message, [&](size_t, auto labels) {
      keys.insert(keys.end(), labels.begin(), labels.end());
    });
    size_t ones = 0;
    receiver->extend(count, message, [&](size_t first, auto labels) {
      ones += count_choices(std::span(keys).subspan(first), labels, kOffset);
    });
    return ones;
  }

  std::unique_ptr<SilentEnd> sender;
  std::unique_ptr<SilentEnd> receiver;
};

TEST(Silent, HasOneNoisyChoiceInEveryTree) {
  for (const Lpn& lpn : {kStartingLpn, kMainLpn}) {
    EXPECT_EQ(SilentPair(lpn, true).extend(64 << lpn.depth), 64U);
  }
}

TEST(Silent, RestocksItselfForTheNextEpoch) {
  const SilentPair pair(kMainLpn, false);
  constexpr size_t kCount = size_t{1} << 19;
  for (size_t done = 0; done <= kMainLpn.trees << kMainLpn.depth; done += kCount) {
    const size_t ones = pair.extend(kCount);
    ASSERT_TRUE(testing::looks_uniform({ones, kCount - ones}));
  }
}

TEST(ShortTransfers, GiveTheChosenSecret) {
  constexpr size_t kCount = kMostRows + kRowGroup;
  auto generator = testing::seeded_generator();
  std::vector<uint32_t> secrets(2 * kCount);
  std::vector<uint8_t> choices(2 * kCount);
  std::vector<uint8_t> chosen(2 * kCount);
  testing::fill_randomly(generator, mutable_bytes_of(secrets));
  for (uint8_t& choice : choices) choice = generator() % 16;
  testing::run_roles(testing::loopback_setups(2), [&](net::Mesh& mesh) {
    Transfers transfers(mesh, testing::prg(), 2, Method::kIknp, {1});
    const size_t own = mesh.id() * kCount;
    const ShortTransfers::Batch batch{1 - mesh.id(),
                                      {&secrets[kCount - own], kCount},
                                      {&choices[own], kCount},
                                      {&chosen[own], kCount}};
    ShortTransfers(mesh, 2, transfers, {2}, select_isa()).run({&batch, 1});
  });
  for (size_t i = 0; i < chosen.size(); ++i) ASSERT_EQ(chosen[i], secrets[i] >> 2 * choices[i] & 3);
}

// Party 0 only listens, to a party whose choices and secrets are all zero.
TEST(ShortTransfers, HideTheChoicesAndTheOtherSecrets) {
  constexpr size_t kCount = kMostRows;
  std::vector<uint8_t> request(kCount * 30);
  std::vector<uint32_t> response(kCount);
  testing::run_roles(testing::loopback_setups(2), [&](net::Mesh& mesh) {
    Transfers transfers(mesh, testing::prg(), 2, Method::kIknp, {1});
    ShortTransfers short_transfers(mesh, 2, transfers, {2}, select_isa());
    const std::vector<uint32_t> zero_secrets(kCount);
    const std::vector<uint8_t> zeros(request.size());
    if (mesh.id() == 0) {
      mesh.exchange({1, zeros}, {1, request});
      return mesh.exchange({1, bytes_of(zero_secrets)}, {1, mutable_bytes_of(response)});
    }
    std::vector<uint8_t> chosen(kCount);
    const ShortTransfers::Batch batch{0, zero_secrets, Bytes(zeros).first(kCount), chosen};
    short_transfers.run({&batch, 1});
  });
  for (const Bytes message : {Bytes(request), bytes_of(response)}) {
    std::vector<size_t> counts(256);
    for (const uint8_t byte : message) ++counts[byte];
    EXPECT_TRUE(testing::looks_uniform(counts));
  }
}

}  // namespace
}  // namespace reprise::ot
