#include <gtest/gtest.h>

#include "hss/group/convert.h"
#include "hss/group/fixed_bases.h"
#include "hss/kernels/scan.h"
#include "testing/support.h"

namespace reprise::hss {
namespace {

Prg seeded_prg() {
  auto generator = testing::seeded_generator();
  Seed seed;
  testing::fill_randomly(generator, seed);
  return {seed, Isa::kPortable};
}

TEST(Group, PrimesAreSafeAndTwoGeneratesTheSquares) {
  for (const size_t bits : {1536, 3072}) {
    const Group& group = Group::of_size(bits);
    EXPECT_EQ(bit_length(group.prime()), bits);
    EXPECT_NE(mpz_probab_prime_p(group.prime().get_mpz_t(), 25), 0);
    EXPECT_NE(mpz_probab_prime_p(group.order().get_mpz_t(), 25), 0);
    EXPECT_EQ(group.generator_to(group.order()), 1);
    for (const Integer& outside : Integers{0, group.prime() - 1, group.prime() + 4}) {
      EXPECT_FALSE(group.contains(outside));
    }
  }
}

TEST(FixedBases, AgreeWithGmpOnEveryTier) {
  Prg prg = seeded_prg();
  for (const size_t bits : {1536, 3072}) {
    const Group& group = Group::of_size(bits);
    const Integer& p = group.prime();
    // These make long carries, and products just above p and 2^bits.
    Integers first = {1, p - 1, p - (1 << 20), p / 2, Integer(1) << (bits - 1), p - 2, 2};
    Integers second = first;
    while (first.size() < 17) first.push_back(random_below(prg, p));
    while (second.size() < 17) second.push_back(random_below(prg, p));
    for (const Isa isa : supported_isas()) {
      for (const size_t window : {1, 3, 5}) {
        const FixedBases table(group, {{first, 7}, {second, 70}}, window, isa);
        for (const Integers& exponents :
             std::vector<Integers>{{0, 0},
                                   {1, 1},
                                   {2, 0},
                                   {127, (Integer(1) << 70) - 1},
                                   {random_bits(prg, 7), random_bits(prg, 70)}}) {
          const Integers powers = table.powers(exponents);
          for (size_t i = 0; i < first.size(); ++i) {
            ASSERT_EQ(powers[i], group.multiply(group.power(first[i], exponents[0]),
                                                group.power(second[i], exponents[1])))
                << name_of(isa) << ", row " << i << ", window " << window;
          }
        }
      }
    }
  }
}

// An element whose stream has `text` at `position`, and is otherwise random.
Integer with_stream(const Group& group, Prg& prg, const std::string& text, size_t position) {
  const size_t rest = group.bits() - text.size();
  const Integer stream = (Integer(text, 2) << rest) + random_bits(prg, rest);
  return group.multiply(stream * group.prime() >> group.bits(),
                        group.generator_to(-Integer(position)));
}

TEST(Scan, FindsThePatternAtEveryAlignment) {
  Prg prg = seeded_prg();
  for (const size_t bits : {1536, 3072}) {
    const Group& group = Group::of_size(bits);
    for (const size_t d : {1, 8, 9, 14, 15, 16, 19, 21, 23, 24, 31, 32}) {
      // A run that is one too short, and then one that is just long enough.
      const std::string text = "1" + std::string(d - 1, '0') + "1" + std::string(d, '0') + "1";
      const size_t last = 3 * bits + 8;
      Integer element = with_stream(group, prg, text, last);
      uint64_t expected = find_pattern_plain(group, element, d, 0);
      for (size_t shift = 0; shift <= last; ++shift) {
        ASSERT_LE(expected, last - shift + d);
        for (const Isa isa : supported_isas()) {
          ASSERT_EQ(find_pattern(group, element, d, 0, isa), expected)
              << name_of(isa) << ", d = " << d << ", shift " << shift;
        }
        element = group.multiply(element, 2);
        expected = expected > 0 ? expected - 1 : find_pattern_plain(group, element, d, 0);
      }
    }
  }
}

TEST(Scan, IsExactWhereTheKernelWouldMissACarry) {
  Prg prg = seeded_prg();
  const Group& group = Group::of_size(1536);
  for (const std::string& text :
       {"01" + std::string(63, '0'), "1" + std::string(200, '0'), std::string(200, '1') + '0'}) {
    for (size_t position = 1400; position < 3300; position += 31) {
      const Integer element = with_stream(group, prg, text + "1" + std::string(32, '0'), position);
      for (const Isa isa : supported_isas()) {
        ASSERT_EQ(find_pattern(group, element, 32, 5, isa),
                  find_pattern_plain(group, element, 32, 5));
        ASSERT_EQ(find_pattern(group, element, 32, 0, isa),
                  find_pattern_plain(group, element, 32, 0));
      }
    }
  }
  for (const Integer& element : Integers{1, 2, group.prime() - 2, group.order()}) {
    EXPECT_EQ(find_pattern(group, element, 11, 0, select_isa()),
              find_pattern_plain(group, element, 11, 0));
  }
}

TEST(Convert, BothFlagExactlyWhenTheyFailOnEveryElementOfATinyGroup) {
  const Group group(12, 17, 4);
  constexpr size_t kPattern = 5;
  const Converter first{&group, 0, kPattern, Isa::kPortable};
  const Converter second{&group, 1, kPattern, Isa::kPortable};
  for (const Range range : {Range{0, 1}, Range{0, 7}, Range{-3, 2}, Range{2, 4}, Range{-5, -5}}) {
    for (int64_t z = range.low; z <= range.high; ++z) {
      size_t failures = 0;
      size_t failures_mod_2 = 0;
      for (Integer h = 1; h < group.prime(); ++h) {
        const Integer ahead = group.multiply(h, group.generator_to(z));
        const Converted a = first.convert(ahead, range);
        const Converted b = second.convert(h, range);
        const int64_t error = a.share - b.share - z;
        ASSERT_EQ(a.flagged && b.flagged, error != 0);
        ASSERT_EQ(first.convert(ahead, range, 2).flagged && b.flagged, error % 2 != 0);
        failures += error != 0 ? 1 : 0;
        failures_mod_2 += error % 2 != 0 ? 1 : 0;
      }
      // Lemma 4.6. It is exact over the squares and the non-squares together.
      const auto bound = static_cast<double>((z - range.low) << (12 - kPattern - 1));
      EXPECT_LE(failures, bound);
      EXPECT_GE(failures, 0.6 * bound);
      EXPECT_LE(failures_mod_2, 0.75 * static_cast<double>(failures));
    }
  }
}

TEST(Convert, JumpsToARangeThatIsFarFromZero) {
  const Group& group = Group::of_size(1536);
  constexpr int64_t kFar = int64_t{1} << 40;
  Prg prg = seeded_prg();
  const Integer h = group.random_element(prg);
  const Converted a = Converter{&group, 0, 8, select_isa()}.convert(
      group.multiply(h, group.generator_to(kFar)), {kFar, kFar + 1});
  const Converted b = Converter{&group, 1, 8, select_isa()}.convert(h, {kFar, kFar + 1});
  EXPECT_EQ(a.share - b.share, kFar);
}

}  // namespace
}  // namespace reprise::hss
