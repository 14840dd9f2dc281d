#include <gtest/gtest.h>

#include "math/batch_field.h"
#include "math/word_field.h"
#include "testing/support.h"

namespace reprise::math {
namespace {

void expect_plain_arithmetic(const WordField& field, uint64_t a, uint64_t b) {
  const uint64_t p = field.prime();
  const uint64_t x = field.from_integer(a);
  const uint64_t y = field.from_integer(b);
  EXPECT_EQ(field.to_integer(field.add(x, y)), (a + b) % p);
  EXPECT_EQ(field.to_integer(field.subtract(x, y)), (a + p - b) % p);
  EXPECT_EQ(field.to_integer(field.multiply(x, y)), static_cast<uint64_t>(__uint128_t{a} * b % p));
  EXPECT_EQ(field.to_integer(field.multiply(x, field.inverse(x))), a == 0 ? 0U : 1U);
}

TEST(Modulus, AgreesWithDivision) {
  auto generator = testing::seeded_generator();
  for (const uint64_t q : {uint64_t{2}, uint64_t{3}, uint64_t{23040}, uint64_t{1} << 63,
                           (uint64_t{1} << 63) + 1, ~uint64_t{58}, (uint64_t{1} << 61) - 1}) {
    const Modulus modulus(q);
    for (int trial = 0; trial < 20'000; ++trial) {
      const uint64_t a = trial % 5 == 0 ? q - 1 : generator() % q;
      const uint64_t b = trial % 7 == 0 ? (q - 1) * (trial % 2) : generator() % q;
      const Wide wide = Wide{generator()} << 64 | generator();
      ASSERT_EQ(modulus.add(a, b), static_cast<uint64_t>((Wide{a} + b) % q));
      ASSERT_EQ(modulus.subtract(a, b), static_cast<uint64_t>((Wide{a} + q - b) % q));
      ASSERT_EQ(modulus.multiply(a, b), static_cast<uint64_t>(Wide{a} * b % q));
      ASSERT_EQ(modulus.reduce(wide), static_cast<uint64_t>(wide % q));
      ASSERT_EQ(modulus.add(modulus.from_signed(-trial), trial % q), 0U);
    }
  }
}

TEST(Modulus, FindsRootsOfEveryOrderInATinyField) {
  const Modulus field(61);
  for (const uint64_t order : {1, 2, 3, 4, 5, 6, 10, 12, 15, 20, 30, 60}) {
    const uint64_t root = field.root_of_unity(order);
    uint64_t steps = 1;
    for (uint64_t power = root; power != 1; power = power * root % 61) ++steps;
    EXPECT_EQ(steps, order);
  }
}

TEST(BatchField, AgreesWithModulusOnEveryTier) {
  auto generator = testing::seeded_generator();
  for (const Isa isa : supported_isas()) {
    for (const uint64_t p : {uint64_t{97}, (uint64_t{1} << 30) - 35, kGoldilocks}) {
      const BatchField field(p, isa);
      std::vector<uint64_t> a(301);
      std::vector<uint64_t> b(a.size());
      for (size_t i = 0; i < a.size(); ++i) {
        a[i] = i % 5 == 0 ? p - 1 : generator() % p;
        b[i] = i % 3 == 0 ? (p - 1) * (i % 2) : generator() % p;
      }
      std::array results = {a, a, a, a};
      field.add(results[0], b);
      field.subtract(results[1], b);
      field.add_product(results[2], a, b);
      field.add_multiple(results[3], b, a[1]);
      for (size_t i = 0; i < a.size(); ++i) {
        ASSERT_EQ(results[0][i], field.add(a[i], b[i]));
        ASSERT_EQ(results[1][i], field.subtract(a[i], b[i]));
        ASSERT_EQ(results[2][i], field.reduce(Wide{a[i]} * b[i] + a[i]));
        ASSERT_EQ(results[3][i], field.reduce(Wide{a[1]} * b[i] + a[i]));
      }
    }
  }
  EXPECT_PRED2(testing::contains, testing::error_of([] { BatchField(91, select_isa()); }),
               "91 is neither");
}

TEST(WordField, IsRightOnAllOfATinyField) {
  const WordField field(13);
  for (uint64_t a = 0; a < 13; ++a) {
    for (uint64_t b = 0; b < 13; ++b) expect_plain_arithmetic(field, a, b);
  }
}

TEST(WordField, IsRightUpToTheLargestPrime) {
  auto generator = testing::seeded_generator();
  for (const uint64_t p : {uint64_t{65537}, (uint64_t{1} << 61) - 1, (uint64_t{1} << 63) - 25}) {
    const WordField field(p);
    expect_plain_arithmetic(field, p - 1, p - 1);
    expect_plain_arithmetic(field, 0, p - 1);
    for (int i = 0; i < 200; ++i) expect_plain_arithmetic(field, generator() % p, generator() % p);
  }
}

TEST(WordField, SamplesUniformly) {
  auto generator = testing::seeded_generator();
  std::vector<uint64_t> elements(20'000);
  WordField(5).sample([&](MutableBytes out) { testing::fill_randomly(generator, out); }, elements);
  std::vector<size_t> counts(5);
  for (const uint64_t element : elements) ++counts.at(element);
  EXPECT_TRUE(testing::looks_uniform(counts));
  EXPECT_FALSE(testing::looks_uniform({5000, 5000, 5000, 2500, 2500}));  // what a modulo would give
}

TEST(WordField, RefusesOtherModuli) {
  for (const uint64_t bad : {uint64_t{1}, uint64_t{2}, uint64_t{561}, ~uint64_t{58}}) {
    EXPECT_PRED2(testing::contains, testing::error_of([&] { WordField::checked(bad); }),
                 "not an odd prime");
  }
}

}  // namespace
}  // namespace reprise::math
