#include <gmpxx.h>
#include <gtest/gtest.h>

#include <set>

#include "testing/roles.h"
#include "testing/support.h"
#include "threshold/elgamal.h"
#include "threshold/lwe.h"
#include "threshold/tally.h"
#include "threshold/tasks/oracles.h"

namespace reprise::threshold {
namespace {

using Words = std::vector<uint64_t>;

template <class F>
void run_parties(size_t parties, const std::function<void(ShamirMpc<F>&)>& party) {
  testing::run_roles(testing::loopback_setups(parties), [&](net::Mesh& mesh) {
    ShamirMpc<F> mpc(mesh, testing::prg());
    party(mpc);
  });
}

// As party 0's input.
template <class F>
Shares<F> shared(ShamirMpc<F>& mpc, const Words& words) {
  return slice(mpc.input(elements_of<F>(words)), 0, words.size());
}

template <class F>
SharedBits<F> shared_bits(ShamirMpc<F>& mpc, Words words, size_t width) {
  SharedBits<F> bits;
  for (size_t i = 0; i < width; ++i) {
    Words lowest = words;
    for (uint64_t& word : lowest) word %= 2;
    for (uint64_t& word : words) word /= 2;
    bits.push_back(shared(mpc, lowest));
  }
  return bits;
}

template <class F>
Words opened(ShamirMpc<F>& mpc, const Shares<F>& shares) {
  return low_words(mpc.open(shares));
}

bool last_digits_look_uniform(const Words& words, uint64_t base) {
  std::vector<size_t> counts(base);
  for (const uint64_t word : words) ++counts[word % base];
  return testing::looks_uniform(counts);
}

Prg seeded_stream() {
  auto generator = testing::seeded_generator();
  Seed seed;
  testing::fill_randomly(generator, seed);
  return {seed, select_isa()};
}

template <class F>
mpz_class integer_of(const F& element) {
  mpz_class integer;
  mpz_import(integer.get_mpz_t(), F::kBytes, -1, 1, 0, 0, encode(Values<F>{element}).data());
  return integer;
}

template <class F>
void expect_arithmetic() {
  const mpz_class p = integer_of(-F::of(1)) + 1;
  Prg prg = seeded_stream();
  Values<F> values = sample<F>(prg, 20);
  const F word = F::of(UINT64_MAX);
  append(values, {F(), F::of(1), F::of(2).inverse(), word, word * word, word * word * word * word});
  append(values, decode<F>(Values<uint8_t>(F::kBytes, 0xff)));
  append(values, -values);
  for (const F& a : values) {
    EXPECT_TRUE(a == F() || a * a.inverse() == F::of(1));
    for (const F& b : values) {
      EXPECT_TRUE(are_products<F>({a}, {b}, {a * b}));
      EXPECT_TRUE(integer_of(a + b) == (integer_of(a) + integer_of(b)) % p);
      EXPECT_TRUE(integer_of(a - b) == (integer_of(a) + p - integer_of(b)) % p);
    }
    typename F::Sum sum;
    for (size_t i = 0; i < F::Sum::kMostTerms; ++i) sum.add(a, a);
    EXPECT_TRUE(sum.total() == a * a * F::of(F::Sum::kMostTerms));
  }
  EXPECT_FALSE(are_products<F>({word}, {word}, {word}));
}

TEST(Fields, AgreeWithGmp) {
  expect_arithmetic<LweField>();
  expect_arithmetic<BaseField>();
  expect_arithmetic<ScalarField>();
}

TEST(ShamirMpc, ComputesWithAnyNumberOfParties) {
  for (const size_t parties : {3, 4, 5, 8, 17}) {
    run_parties<LweField>(parties, [&](ShamirMpc<LweField>& mpc) {
      const auto ids = mpc.input({LweField::of(mpc.mesh().id())});
      const auto result = mpc.multiply(ids * ids + ids * mpc.invert(ids));
      Words expected(parties);
      for (size_t id = 1; id < parties; ++id) expected[id] = id * id + 1;
      EXPECT_EQ(opened(mpc, result), expected);
    });
  }
}

TEST(ShamirMpc, SharesOfTheSameProductAreFreshAndUniform) {
  run_parties<LweField>(3, [](ShamirMpc<LweField>& mpc) {
    const Shares<LweField> ones(5000, LweField::of(1));
    Words shares = low_words(mpc.multiply(ones * ones));
    for (const uint64_t share : low_words(mpc.multiply(ones * ones))) shares.push_back(share);
    EXPECT_EQ(std::set(shares.begin(), shares.end()).size(), shares.size());
    for (uint64_t& share : shares) share /= LweField::kPrime / 17;
    EXPECT_TRUE(last_digits_look_uniform(shares, 17));
  });
}

TEST(ShamirMpc, AMinorityCannotInterpolateASecret) {
  std::array<LweField, 5> shares;
  run_parties<LweField>(shares.size(), [&](ShamirMpc<LweField>& mpc) {
    shares.at(mpc.mesh().id()) = shared(mpc, {7}).front();
  });
  EXPECT_EQ((LweField::of(3) * (shares[0] - shares[1]) + shares[2]).low_word(), 7U);
  EXPECT_NE((shares[0] + shares[0] - shares[1]).low_word(), 7U);
}

TEST(ShamirMpc, RandomBitsAndMasksAreUniform) {
  run_parties<LweField>(5, [](ShamirMpc<LweField>& mpc) {
    const Words nibbles = opened(mpc, value_of(mpc.random_bits(4, 2000)));
    EXPECT_EQ(*std::max_element(nibbles.begin(), nibbles.end()), 15U);
    EXPECT_TRUE(last_digits_look_uniform(nibbles, 16));

    // Summed as bits, so that a mask beyond the prime would not wrap around.
    const SharedBits<LweField> mask = random_below_prime(mpc, 1500);
    const Words tops = opened(mpc, value_of(SharedBits<LweField>(mask.end() - 5, mask.end())));
    EXPECT_EQ(*std::max_element(tops.begin(), tops.end()), 16U);
    EXPECT_TRUE(last_digits_look_uniform(tops, 17));
  });
}

template <class F>
void expect_small_integers(ShamirMpc<F>& mpc) {
  Words a;
  Words b;
  Words sums;
  Words less;
  for (uint64_t pair = 0; pair < 64; ++pair) {
    a.push_back(pair / 8);
    b.push_back(pair % 8);
    sums.push_back(a.back() + b.back());
    less.push_back(a.back() < b.back() ? 1 : 0);
  }
  const SharedBits<F> x = shared_bits(mpc, a, 3);
  const SharedBits<F> y = shared_bits(mpc, b, 3);
  EXPECT_EQ(opened(mpc, value_of(SharedIntegers<F>::add(mpc, x, y))), sums);
  EXPECT_EQ(opened(mpc, SharedIntegers<F>::is_below(mpc, x, b)), less);
  EXPECT_EQ(opened(mpc, SharedIntegers<F>::is_below(mpc, x, Words(64, 8))), Words(64, 1));
  EXPECT_EQ(opened(mpc, SharedIntegers<F>::is_less(mpc, value_of(x), value_of(y), 3)), less);

  const Shares<F> totals = shared(mpc, {5, UINT32_MAX - 1, 0, UINT32_MAX, UINT32_MAX});
  EXPECT_EQ(open_winner(mpc, totals, 32), 3U);
  EXPECT_EQ(open_winner(mpc, shared(mpc, {1, 1, 2}), 2), 2U);
  EXPECT_TRUE(open_totals_above(mpc, slice(totals, 0, 2), 5, 32) ==
              (std::vector<std::optional<uint64_t>>{std::nullopt, UINT32_MAX - 1}));
}

TEST(SharedIntegers, AddAndCompareEveryPairOfThreeBits) {
  run_parties<LweField>(3, expect_small_integers<LweField>);
  run_parties<ScalarField>(3, expect_small_integers<ScalarField>);
}

TEST(Lwe, RoundsExactlyAtEveryEdge) {
  for (const size_t bits : {1, 10, 32}) {
    const uint64_t d = Lwe::step(bits);
    const uint64_t m = uint64_t{1} << bits;
    const uint64_t p = LweField::kPrime;
    const Words noisy = {0,     d / 2 - 1,     d / 2,         d + d / 2 - 1, d + d / 2,
                         p - 1, p - 1 - d / 2, p - 2 - d / 2, (m - 1) * d};
    Lwe::Row row{Lwe::Polynomial(Lwe::kDegree), elements_of<LweField>(noisy), noisy.size()};
    row.v.resize(Lwe::kDegree);
    run_parties<LweField>(3, [&](ShamirMpc<LweField>& mpc) {
      ThresholdLwe scheme(mpc, mpc.random(Lwe::kDegree), DecryptionParameters(bits));
      EXPECT_EQ(opened(mpc, scheme.decrypt({&row, 1}).plaintexts),
                (Words{0, 0, 1, 1, 2 % m, 0, 0, m - 1, m - 1}));
    });
  }
}

TEST(Lwe, TheOracleRefusesAnotherKeyAndPlaintext) {
  Prg prg = seeded_stream();
  auto key = ClearKey<Lwe>::generate(10, prg);
  const Lwe::Row row = Lwe::encrypt(key.public_key, Words{5, 1023}, prg);
  EXPECT_TRUE(key.is_consistent() && key.decrypts(row, Words{5, 1023, 0}));
  EXPECT_FALSE(key.decrypts(row, Words{5, 1022}));
  key.secret = Lwe::noise(prg);
  EXPECT_FALSE(key.is_consistent());
}

Point library_multiple(uint64_t factor) {
  return sum_of_secret_multiples({{ScalarField::of(factor), generator()}});
}

TEST(SharedPoints, Algorithm3IsRightForEveryShortFactorAndTheLongest) {
  run_parties<BaseField>(3, [](ShamirMpc<BaseField>& mpc) {
    const Words factors = {0, 1, 2, 3, 4, 5, 6, 7};
    const std::vector<Point> bases(factors.size(), library_multiple(9));
    const auto products =
        open_points(mpc, multiply_points(mpc, shared_bits(mpc, factors, 3), bases));
    for (const uint64_t i : factors) EXPECT_TRUE(products[i] == library_multiple(9 * i)) << i;

    const SharedBits<BaseField> ends(kMostFactorBits, shared(mpc, {0, 1}));
    const auto extremes = open_points(mpc, multiply_points(mpc, ends, {bases.data(), 2}));
    const auto largest = ScalarField::of_limbs({~0ULL, ~0ULL, ~0ULL, ~0ULL >> 2});
    EXPECT_TRUE(extremes[0].is_identity());
    EXPECT_TRUE(extremes[1] == sum_of_secret_multiples({{largest, bases[0]}}));
  });
}

TEST(SharedPoints, AdditionCoversAllFiveCases) {
  const Point g = generator();
  const Point none;
  const std::vector<Point> left = {none, g, g, g, g, none};
  const std::vector<Point> right = {g, none, {g.x, -g.y}, g, library_multiple(2), none};
  const std::vector<Point> sums = {g, g, none, library_multiple(2), library_multiple(3), none};
  run_parties<BaseField>(3, [&](ShamirMpc<BaseField>& mpc) {
    EXPECT_TRUE(
        open_points(mpc, add_points(mpc, SharedPoints::of(left), SharedPoints::of(right))) == sums);
  });
}

TEST(LogarithmSearch, FindsAllBelowItsLimitAndNothingElse) {
  // The small range has every case of the steps' edges; the large one takes several waves.
  Words every(2200);
  for (size_t i = 0; i < every.size(); ++i) every[i] = i;
  constexpr uint64_t kLarge = uint64_t{1} << 36;
  for (const auto& range :
       {std::pair<uint64_t, Words>{2150, every},
        std::pair<uint64_t, Words>{kLarge, {0, 12345678901, kLarge - 1, kLarge}}}) {
    std::vector<Projective> points;
    std::vector<std::optional<uint64_t>> expected;
    for (const uint64_t logarithm : range.second) {
      points.push_back(public_multiple_of_generator(logarithm));
      expected.push_back(logarithm < range.first ? std::optional(logarithm) : std::nullopt);
    }
    testing::run_roles(testing::loopback_setups(3), [&](net::Mesh& mesh) {
      EXPECT_TRUE(LogarithmSearch(mesh, range.first, 1).find(to_affine(points)) == expected);
    });
  }
}

TEST(Stride, MatchesSingleMultiplesAlsoThroughTheIdentity) {
  const Stride stride(Projective::of(library_multiple(3)));
  for (const int64_t centre : {0, 30, 10'000}) {
    const std::vector<BaseField> xs = stride.around(library_multiple(centre));
    for (int64_t i = 0; i < int64_t{Stride::kPoints}; i += 2) {
      EXPECT_TRUE(xs[i] ==
                  library_multiple(std::abs(centre + 3 * (i - int64_t{Stride::kReach}))).x);
    }
  }
}

}  // namespace
}  // namespace reprise::threshold
