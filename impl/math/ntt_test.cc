#include <fmt/format.h>
#include <gtest/gtest.h>

#include "math/axis_map.h"
#include "math/goldilocks.h"
#include "math/rns_ring.h"
#include "testing/support.h"

namespace reprise::math {
namespace {

using Words = std::vector<uint64_t>;

// The largest of this size that has the transforms below.
uint64_t largest_prime(unsigned bits) {
  uint64_t prime = (uint64_t{1} << (bits - 1)) * 2 + 1;
  do {
    prime -= 1 << 15;
  } while (!is_prime(prime));
  return prime;
}

uint64_t value_at(const Words& coefficients, uint64_t point, uint64_t p) {
  Wide value = 0;
  for (size_t i = coefficients.size(); i-- > 0;) value = (value * point + coefficients[i]) % p;
  return value;
}

// Random words, and those that make a kernel's lazy sums largest.
std::vector<Words> inputs_for(uint64_t p, size_t size) {
  static auto generator = testing::seeded_generator();
  std::vector<Words> inputs(3, Words(size, p - 1));
  for (uint64_t& word : inputs[1]) word = generator() % p;
  for (uint64_t& word : inputs[2]) word = generator() % 2 * (p - 1);
  return inputs;
}

template <class Word>
void expect_transform(const Ntt<Word>& ntt) {
  const uint64_t p = ntt.prime().value();
  const Ntt<Word> plain = ntt.plain_twin();
  for (const Words& input : inputs_for(p, ntt.size())) {
    std::vector<Word> words(input.begin(), input.end());
    std::vector<Word> plain_words = words;
    ntt.forward(words);
    plain.forward(plain_words);
    ASSERT_EQ(words, plain_words);
    for (size_t i = 0; i < words.size(); i += 1 + words.size() / 3) {
      ASSERT_EQ(words[i], value_at(input, ntt.point(i), p));
    }
    ntt.inverse(words);
    ASSERT_TRUE(std::ranges::equal(words, input));
    ntt.inverse(words);
    std::ranges::copy(input, plain_words.begin());
    plain.inverse(plain_words);
    ASSERT_EQ(words, plain_words);
  }
}

TEST(Ntt, EvaluatesAndInvertsOnEveryTierAtTheEdgeOfEachArithmetic) {
  for (const Isa isa : supported_isas()) {
    for (const uint64_t p :
         {uint64_t{65537}, largest_prime(30), largest_prime(50), largest_prime(51),
          largest_prime(61), largest_prime(62), kGoldilocks}) {
      for (size_t size = 1; size <= 16384; size *= 2) {
        SCOPED_TRACE(fmt::format("{}, modulo {}, size {}", name_of(isa), p, size));
        expect_transform(Ntt<uint64_t>::negacyclic(Modulus(p), size, isa));
        if (p >> 30 == 0) expect_transform(Ntt<uint32_t>::on_coset(Modulus(p), size, 7, isa));
      }
    }
  }
}

TEST(Ntt, HasItsPointsInBitReversedOrder) {
  Words x = {0, 1, 0, 0};
  Ntt<uint64_t>::cyclic(Modulus(17), 4, select_isa()).forward(x);
  EXPECT_EQ(x, (Words{1, 16, 13, 4}));  // w = 3^4 = 13
  x = {0, 1, 0, 0};
  Ntt<uint64_t>::negacyclic(Modulus(17), 4, select_isa(), 2).forward(x);
  EXPECT_EQ(x, (Words{2, 15, 8, 9}));  // 2 to the powers 1, 5, 3 and 7
}

TEST(Ntt, RefusesWhatHasNoTransform) {
  const auto error = [](uint64_t p, size_t size, std::optional<uint64_t> psi = {}) {
    return testing::error_of(
        [&] { Ntt<uint32_t>::negacyclic(Modulus(p), size, select_isa(), psi); });
  };
  EXPECT_PRED2(testing::contains, error(13, 3), "power of two");
  EXPECT_PRED2(testing::contains, error(17, 16), "1 modulo 32");
  EXPECT_PRED2(testing::contains, error(33, 4), "needs a prime");
  EXPECT_PRED2(testing::contains, error(17, 4, 4), "does not have order 8");
  EXPECT_PRED2(testing::contains, error(largest_prime(31), 4), "below 2^30");
}

TEST(RnsRing, MultipliesAsAtSchool) {
  constexpr size_t kDegree = 128;
  const Words primes = {largest_prime(60), largest_prime(40), 257};
  const RnsRing ring(kDegree, primes, select_isa());
  Words a(primes.size() * kDegree);
  Words b(a.size());
  ring.sample_uniform(testing::prg(), a);
  ring.sample_uniform(testing::prg(), b);
  Words expected(a.size());
  for (size_t i = 0; i < a.size(); ++i) {
    const size_t first = i - i % kDegree;
    const uint64_t p = primes[i / kDegree];
    for (size_t j = 0; j < kDegree; ++j) {
      const auto term = static_cast<uint64_t>(Wide{a[i]} * b[first + j] % p);
      uint64_t& sum = expected[first + (i + j) % kDegree];
      sum = (sum + (i - first + j < kDegree ? term : p - term)) % p;
    }
  }
  ring.to_points(a);
  ring.to_points(b);
  ring.multiply(a, b);
  ring.to_coefficients(a);
  EXPECT_EQ(a, expected);
  EXPECT_TRUE(ring.is_reduced(a));
  a.back() = 257;
  EXPECT_FALSE(ring.is_reduced(a));
}

TEST(AxisMap, AConvolutionIsItsMatrix) {
  constexpr int64_t kPrime = 55441;  // 1 modulo 16 * 9 * 5 * 7 * 11
  auto generator = testing::seeded_generator();
  for (const Isa isa : supported_isas()) {
    for (const size_t size : {2, 12, 22, 80}) {
      const RealField field(kPrime, isa);
      std::vector<int64_t> column(size);
      for (int64_t& entry : column) entry = static_cast<int64_t>(generator() % kPrime);
      std::vector<int64_t> matrix(size * size);
      for (size_t i = 0; i < matrix.size(); ++i)
        matrix[i] = column[(i / size + size - i % size) % size];
      for (const size_t stride : {1, 3, 8}) {
        std::vector<double> fast(2 * size * stride);
        for (double& entry : fast) entry = field.from_word(generator() % kPrime);
        std::vector<double> plain = fast;
        AxisMap::convolution(field, column).apply(fast, stride);
        AxisMap::matrix(RealField(kPrime, Isa::kPortable), size, matrix).apply(plain, stride);
        EXPECT_EQ(fast, plain) << size << ' ' << stride;
      }
    }
  }
}

}  // namespace

}  // namespace reprise::math
