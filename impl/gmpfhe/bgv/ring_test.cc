#include <NTL/lzz_pX.h>
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "gmpfhe/bgv/polynomial.h"
#include "gmpfhe/bgv/slots.h"
#include "testing/support.h"

namespace reprise::gmpfhe::bgv {
namespace {

using testing::contains;
using testing::error_of;

// Radices 2, 3, 4, 5 and 11, prime powers, and one to four axes.
constexpr std::array<int64_t, 8> kIndices = {3, 23, 45, 49, 217, 255, 771, 1155};

NTL::zz_pX cyclotomic_polynomial(int64_t m) {
  NTL::zz_pX quotient = NTL::zz_pX(NTL::INIT_MONO, m) - 1;
  for (int64_t divisor = 1; divisor < m; ++divisor) {
    if (m % divisor == 0) quotient /= cyclotomic_polynomial(divisor);
  }
  return quotient;
}

Polynomial transformed(const Chain& chain, size_t prime, const NTL::zz_pX& plain) {
  std::vector<uint64_t> words;
  words.reserve(chain.degree());
  for (size_t i = 0; i < chain.degree(); ++i) {
    words.push_back(NTL::rep(NTL::coeff(plain, static_cast<int64_t>(i))));
  }
  return Polynomial::from_power_basis(chain, only(prime), words, 0);
}

std::vector<uint64_t> words_of(const Polynomial& polynomial) {
  const Buffer<uint64_t> words = polynomial.to_words();
  return {words.begin(), words.end()};
}

TEST(BgvRing, ProductsAndAutomorphismsAgreeWithNtlOnEveryTier) {
  auto generator = testing::seeded_generator();
  for (const Isa isa : supported_isas()) {
    for (const int64_t m : kIndices) {
      const Chain chain({m, 3}, isa);
      for (const size_t prime : {0, 3}) {  // the shortest and the longest
        SCOPED_TRACE(fmt::format("{}, m = {}, prime {}", name_of(isa), m, prime));
        const NTL::zz_pPush push(chain.prime(prime).value());
        const NTL::zz_pX modulus = cyclotomic_polynomial(m);
        ASSERT_EQ(NTL::deg(modulus), chain.degree());
        NTL::zz_pX a;
        NTL::zz_pX b;
        NTL::zz_pX image;
        for (int64_t i = 0; i < NTL::deg(modulus); ++i) {
          NTL::SetCoeff(a, i, static_cast<int64_t>(generator() >> 1));
          NTL::SetCoeff(b, i, chain.prime(prime).value() / 2);  // the largest sums
          NTL::SetCoeff(image, i * (m - 2) % m, NTL::coeff(a, i));
        }
        Polynomial values = transformed(chain, prime, a);
        Polynomial product(chain, only(prime));
        product.add_product(values, transformed(chain, prime, b));
        EXPECT_EQ(words_of(product), words_of(transformed(chain, prime, a * b % modulus)));
        EXPECT_EQ(words_of(product), words_of(Polynomial::from_coefficients(
                                         chain, only(prime), product.coefficients(prime))));
        values.permute(chain.ring().sources(m - 2));
        EXPECT_EQ(words_of(values), words_of(transformed(chain, prime, image % modulus)));
      }
    }
  }
}

TEST(BgvRing, ThePapersRingsHaveHelibsGenerators) {
  const auto shape = [](int64_t m) {
    const Cyclotomic ring(m);
    const Slots slots(ring);
    std::string text = fmt::format("{} {} {}:", ring.degree(), ring.order_of_two(), slots.size());
    for (const Dimension& each : slots.dimensions()) {
      text += fmt::format(" {} ({}{})", each.generator, each.wraps ? "" : "-", each.size);
    }
    return text;
  };
  EXPECT_EQ(shape(53261), "46080 24 1920: 15913 (-10) 28680 (12) 43863 (16)");
  EXPECT_EQ(shape(28679), "23040 24 960: 28204 (-10) 4098 (6) 15184 (16)");
}

TEST(BgvRing, SlotsMultiplyAsNtlsPolynomials) {
  auto generator = testing::seeded_generator();
  const GaloisRing field(24);
  const NTL::zz_pPush push(256);
  const auto plain = [](const Slot& slot) {
    NTL::zz_pX polynomial;
    for (int i = 0; i < std::ssize(slot.terms); ++i) NTL::SetCoeff(polynomial, i, slot.terms[i]);
    return polynomial;
  };
  const NTL::zz_pX modulus = plain(field.modulus()) + NTL::zz_pX(NTL::INIT_MONO, 24);
  for (int trial = 0; trial < 20; ++trial) {
    Slot a;
    Slot b;
    testing::fill_randomly(generator, std::span(a.terms).first(24));
    testing::fill_randomly(generator, std::span(b.terms).first(24));
    EXPECT_TRUE(plain(field.multiply(a, b)) == plain(a) * plain(b) % modulus);
  }
}

TEST(BgvRing, TheCanonicalNormOfAPowerOfXIsOne) {
  const Cyclotomic ring(45);
  std::vector<int64_t> power(ring.degree());
  power[7] = 1;
  std::vector<int64_t> powerful(ring.degree());
  ring.from_power_basis(power, powerful);
  EXPECT_NEAR(ring.canonical_norm(std::vector<double>(powerful.begin(), powerful.end())), 1, 1e-9);
}

TEST(BgvRing, BadParametersAndWordsAreRefused) {
  const auto chain_error = [](ChainParameters parameters) {
    return error_of([&] { Chain(parameters, select_isa()); });
  };
  EXPECT_PRED2(contains, chain_error({256, 3}), "must be odd");
  EXPECT_PRED2(contains, chain_error({3 * 1031, 3}), "the factor 1031");
  EXPECT_PRED2(contains, chain_error({15, 2}), "3 to 45 levels");
  EXPECT_PRED2(contains, chain_error({15, 3, 6}), "a power of two");
  EXPECT_PRED2(contains, error_of([] { GaloisRing(100); }), "GF(2^100)");

  const Chain chain({15, 3}, select_isa());
  std::vector<uint64_t> words(chain.degree(), chain.prime(0).value());
  const auto read = [&] { Polynomial::from_words(chain, only(0), words); };
  EXPECT_PRED2(contains, error_of(read), "not below its prime");
  words.pop_back();
  EXPECT_PRED2(contains, error_of(read), "does not fit its ring");
}

}  // namespace
}  // namespace reprise::gmpfhe::bgv
