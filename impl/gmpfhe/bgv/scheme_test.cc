// Every homomorphic operation against plain arithmetic on slots. These rings are insecure.
#include "gmpfhe/bgv/scheme.h"

#include <gtest/gtest.h>

#include <cmath>

#include "gmpfhe/bgv/recryption.h"
#include "testing/support.h"

namespace reprise::gmpfhe::bgv {
namespace {

using testing::contains;
using testing::error_of;
using Values = std::vector<Slot>;

class Owner {
 public:
  explicit Owner(const ChainParameters& parameters)
      : chain(parameters, select_isa()),
        slots(chain.ring()),
        secrets(generate_secret_keys(chain, prg)) {}

  Values random(int64_t plain_modulus) {
    Values values(slots.size());
    for (Slot& slot : values) {
      testing::fill_randomly(generator, std::span(slot.terms).first(slots.field().degree()));
      slot = slot % plain_modulus;
    }
    return values;
  }

  // Makes just the keys that a rehearsal asks for, and checks the noise against its bound.
  template <class Circuit>
  Values run(const Values& x, const Values& y, int64_t plain_modulus, Circuit circuit) {
    Evaluator rehearsal(chain);
    const Ciphertext fresh = fresh_outline(chain, plain_modulus);
    const Ciphertext outline = circuit(rehearsal, fresh, Ciphertext(fresh));
    const PublicKeys keys = generate_public_keys(secrets, rehearsal.keys_used(), prg);
    Evaluator evaluator(chain, keys);
    const Ciphertext result = circuit(evaluator, encrypt(keys, slots.encode(x), prg, plain_modulus),
                                      encrypt(keys, slots.encode(y), prg, plain_modulus));
    EXPECT_EQ(result.primes, outline.primes);
    EXPECT_EQ(result.noise, outline.noise);
    EXPECT_LE(phase_of(result, secrets.key).norm_bits(), result.noise);
    Values values = slots.decode(decrypt(result, secrets.key));
    for (Slot& slot : values) slot = slot % result.plain_modulus;
    return values;
  }

  template <class Rule>
  Values each(int64_t plain_modulus, Rule rule) const {
    Values values;
    for (size_t i = 0; i < slots.size(); ++i) values.push_back(rule(i) % plain_modulus);
    return values;
  }

  std::mt19937_64 generator = testing::seeded_generator();
  Prg prg{Seed{static_cast<uint8_t>(generator())}, select_isa()};
  Chain chain;
  Slots slots;
  SecretKeys secrets;
};

class BgvScheme : public ::testing::TestWithParam<ChainParameters> {
 protected:
  template <class Circuit, class Rule>
  void expect(Circuit circuit, Rule rule) {
    EXPECT_TRUE(owner.run(x, y, t, circuit) == owner.each(t, rule));
  }

  Owner owner{GetParam()};
  const int64_t t = GetParam().plain_modulus;
  const GaloisRing& field = owner.slots.field();
  const Values x = owner.random(t);
  const Values y = owner.random(t);
};

using In = const Ciphertext&;

TEST_P(BgvScheme, AddsAcrossModuli) {
  expect(
      [](Evaluator& evaluator, In a, In b) {
        Ciphertext sum = evaluator.switched(a, 0b0101);
        evaluator.add(sum, evaluator.switched(evaluator.switched(b, 0b0011), 0b1010), -1);
        return evaluator.smallest(sum);
      },
      [&](size_t i) { return x[i] - y[i]; });
}

TEST_P(BgvScheme, Multiplies) {
  expect(
      [](Evaluator& evaluator, In a, In b) {
        const Ciphertext product = evaluator.multiply(a, b);
        return evaluator.multiply(evaluator.multiply(product, product), a);
      },
      [&](size_t i) { return field.multiply(field.power(field.multiply(x[i], y[i]), 2), x[i]); });
}

TEST_P(BgvScheme, TakesConstants) {
  expect(
      [&](Evaluator& evaluator, In a, In b) {
        std::optional<Ciphertext> sum;
        evaluator.add_product(sum, a, owner.slots.constant(y, t));
        evaluator.add_product(sum, evaluator.settled(b), owner.slots.uniform_constant(x[0], t));
        evaluator.add_constant(*sum, owner.slots.constant(x, t));
        evaluator.add_constant(*sum, owner.slots.uniform_constant(y[0], t));
        return *sum;
      },
      [&](size_t i) { return field.multiply(x[i] + x[0], y[i]) + x[i] + y[0]; });
}

TEST_P(BgvScheme, RotatesInEveryDimension) {
  for (size_t d = 0; d < owner.slots.dimensions().size(); ++d) {
    const Dimension& along = owner.slots.dimensions()[d];
    for (const int64_t steps : {1, -3}) {
      expect([&](Evaluator& evaluator, In a,
                 In) { return rotate(evaluator, owner.slots, a, d, steps); },
             [&](size_t i) {
               const size_t from = (along.coordinate(i) + 3 * along.size + steps) % along.size;
               return x[i + (from - along.coordinate(i)) * along.stride];
             });
    }
  }
}

TEST_P(BgvScheme, TakesTracesAndConjugates) {
  expect([](Evaluator& evaluator, In a, In) { return trace(evaluator, a); },
         [&](size_t i) { return Slot{{field.trace(x[i])}}; });
  const auto frobenius = [](Evaluator& evaluator, In a, In) { return evaluator.frobenius(a, 3); };
  EXPECT_TRUE(owner.run(x, y, 2, frobenius) ==
              owner.each(2, [&](size_t i) { return field.power(x[i], 8); }));
}

// 31 has one axis, 45 and 189 prime powers, and the slots of 105 and 189 are no product.
INSTANTIATE_TEST_SUITE_P(SmallRings, BgvScheme,
                         ::testing::Values(ChainParameters{31, 4}, ChainParameters{45, 5, 16},
                                           ChainParameters{105, 4}, ChainParameters{189, 6, 4},
                                           ChainParameters{255, 7, 256}, ChainParameters{771, 8}));

TEST(BgvNoise, SquaringIsRightUntilItIsRefused) {
  Owner owner({771, 5});
  const PublicKeys keys = generate_public_keys(owner.secrets, {}, owner.prg);
  Evaluator evaluator(owner.chain, keys);
  Values x = owner.random(2);
  Ciphertext power = encrypt(keys, owner.slots.encode(x), owner.prg);
  size_t squarings = 0;
  const std::string error = error_of([&] {
    for (; squarings < 100; ++squarings) {
      power = evaluator.multiply(power, power);
      x = owner.each(2, [&](size_t i) { return owner.slots.field().power(x[i], 2); });
      const Values decrypted = owner.slots.decode(decrypt(power, owner.secrets.key));
      EXPECT_TRUE(owner.each(2, [&](size_t i) { return decrypted[i]; }) == x);
      EXPECT_LE(phase_of(power, owner.secrets.key).norm_bits(), power.noise);
    }
  });
  EXPECT_PRED2(contains, error, "too few levels");
  EXPECT_GE(squarings, 12);  // in 194 bits
}

TEST(BgvKeys, EncryptionsAreFreshAndLookUniform) {
  Owner owner({771, 3});
  const PublicKeys keys = generate_public_keys(owner.secrets, {}, owner.prg);
  std::set<uint64_t> seen;
  std::vector<size_t> counts(16);
  for (int trial = 0; trial < 8; ++trial) {
    const Ciphertext zero = encrypt(keys, Plaintext(owner.chain.degree()), owner.prg);
    EXPECT_GT(phase_of(zero, owner.secrets.key).norm_bits(), zero.noise - 3);
    for (const Polynomial& part : zero.parts) {
      for (const uint64_t word : part.restricted(only(2)).to_words()) {
        seen.insert(word);
        ++counts[word * 16 / owner.chain.prime(2).value()];
      }
    }
  }
  EXPECT_EQ(seen.size(), 16 * owner.chain.degree());
  EXPECT_TRUE(testing::looks_uniform(counts));
}

TEST(BgvKeys, ThoseOfAnotherRingAndMissingOnesAreRefused) {
  Owner ours({51, 3});
  Owner theirs({85, 3});
  const PublicKeys keys = generate_public_keys(ours.secrets, {}, ours.prg);
  const Ciphertext ciphertext = encrypt(keys, Plaintext(32), ours.prg);
  for (const std::function<void()>& misuse : std::initializer_list<std::function<void()>>{
           [&] { Evaluator(theirs.chain, keys); },
           [&] { Evaluator(theirs.chain).multiply(ciphertext, ciphertext); },
           [&] { decrypt(ciphertext, theirs.secrets.key); },
           [&] { encrypt(keys, Plaintext(64), ours.prg); },
           [&] {
             PublicKeys(theirs.chain).install({}, ciphertext.parts[0], ciphertext.parts[1]);
           }}) {
    EXPECT_PRED2(contains, error_of(misuse), "of another ring");
  }
  EXPECT_PRED2(contains, error_of([&] { Evaluator(ours.chain, keys).frobenius(ciphertext, 1); }),
               "no switching key for x -> x^2");
}

TEST(BgvRecryption, ExtractsTheTopBitOfEveryByte) {
  Owner owner({255, 6, 256});
  for (size_t first = 0; first < 256; first += owner.slots.size()) {
    const Values x =
        owner.each(256, [&](size_t i) { return Slot{{static_cast<uint8_t>(first + i)}}; });
    const auto extract = [](Evaluator& evaluator, In a, In) {
      return extract_top_bit(evaluator, a);
    };
    EXPECT_TRUE(owner.run(x, x, 256, extract) == Values(x.size(), first < 128 ? Slot{} : kOne));
  }
}

TEST(BgvRecryption, RestoresASpentCiphertext) {
  for (const int64_t m : {31, 51, 255}) {
    Owner owner({m, 8, 256});
    const Recryption recryption(owner.slots);
    const Values x = owner.random(2);
    const auto spend_and_recrypt = [&](Evaluator& evaluator, In a, In) {
      const Ciphertext spent = evaluator.smallest(a);
      Ciphertext restored = recryption.recrypt(evaluator, spent);
      EXPECT_GT(restored.capacity(), spent.capacity() + 60);
      return evaluator.multiply(restored, restored);
    };
    EXPECT_TRUE(owner.run(x, x, 2, spend_and_recrypt) ==
                owner.each(2, [&](size_t i) { return owner.slots.field().power(x[i], 2); }));
  }
}

TEST(BgvRecryption, RefusesOtherRingsAndTooMuchNoise) {
  for (const int64_t m : {45, 105, 1023 * 5}) {
    const Cyclotomic ring(m);
    EXPECT_PRED2(contains, error_of([&] { Recryption{Slots(ring)}; }), "recryption needs");
  }
  const Chain chain({255, 8, 256}, select_isa());
  Evaluator evaluator(chain);
  const Ciphertext noisy{&chain, only(0), 2, chain.bits(only(0)) - 4};
  EXPECT_PRED2(contains, error_of([&] { Recryption::require_recryptable(evaluator, noisy); }),
               "too noisy to be recrypted");
}

}  // namespace
}  // namespace reprise::gmpfhe::bgv
