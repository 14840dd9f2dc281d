#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <mutex>
#include <set>

#include "gmpfhe/mpc/arithmetic.h"
#include "gmpfhe/mpc/key_material.h"
#include "gmpfhe/mpc/samplers.h"
#include "testing/roles.h"
#include "testing/support.h"

namespace reprise::gmpfhe {
namespace {

constexpr uint64_t kLargestPrime = 0xffffffffffffffc5;
constexpr std::array<uint64_t, 3> kPrimes = {kLargestPrime, (uint64_t{1} << 61) - 1, 257};

// Each party is on its own tier, as far as there are enough.
void run_parties(size_t parties, Variant variant, const std::function<void(AdditiveMpc&)>& party) {
  testing::run_roles(testing::loopback_setups(parties), [&](net::Mesh& mesh) {
    const std::vector<Isa> isas = supported_isas();
    Prg prg = Prg::from_system(isas[isas.size() - 1 - mesh.id() % isas.size()]);
    AdditiveMpc mpc(mesh, prg, {parties, variant});
    party(mpc);
  });
}

std::vector<int64_t> open_centred(AdditiveMpc& mpc, uint64_t q, std::span<const uint64_t> shares) {
  Shares opened(shares.begin(), shares.end());
  mpc.open(mpc.everyone(), Modulus(q), opened);
  std::vector<int64_t> values;
  for (const uint64_t value : opened) {
    values.push_back(static_cast<int64_t>(value > q / 2 ? value - q : value));
  }
  return values;
}

// Also checks that every prime has the same small integers.
std::vector<int64_t> open_small(AdditiveMpc& mpc, const Residues& residues) {
  const size_t count = residues.size() / kPrimes.size();
  std::vector<int64_t> values = open_centred(mpc, kPrimes[0], residues.first(count));
  for (size_t i = 1; i < kPrimes.size(); ++i) {
    EXPECT_EQ(open_centred(mpc, kPrimes[i], residues.subspan(i * count, count)), values);
  }
  return values;
}

std::vector<int64_t> open_weighted(AdditiveMpc& mpc, const WeightedBits& bits) {
  Shares wires = from_wires(bits.wires);
  mpc.open_bits(mpc.everyone(), wires);
  std::vector<int64_t> values(wires.size());
  for (size_t i = 0; i < values.size(); ++i) {
    for (size_t j = 0; j < bits.weights.size(); ++j) {
      if ((wires[i] >> j & 1) != 0) values[i] += bits.weights[j];
    }
  }
  return values;
}

// Party 0 holds the values, under masks that cancel.
Number share_wires(AdditiveMpc& mpc, const std::vector<uint64_t>& values, size_t width) {
  Number wires = to_wires(values, width);
  for (Bits& wire : wires) {
    Bits masks = mpc.random_bits(wire.size());
    Bits sum = masks;
    mpc.open_bits(mpc.everyone(), sum.words);
    wire = mpc.id() == 0 ? wire ^ sum ^ masks : masks;
  }
  return wires;
}

bool looks_uniform_modulo(uint64_t q, std::span<const uint64_t> values) {
  const size_t bins = std::min<uint64_t>(q, 16);
  std::vector<size_t> counts(bins);
  for (const uint64_t value : values) ++counts.at(Wide{value} * bins / q);
  return testing::looks_uniform(counts);
}

long double density(int k) { return std::exp(-k * k / (2 * 3.2L * 3.2L)); }

TEST(GaussianTable, HasTheTailsOfTheDistribution) {
  EXPECT_EQ(GaussianTable(40).tails().size(), 23U);
  const std::vector<uint64_t> tails = GaussianTable(64).tails();
  ASSERT_EQ(tails.size(), 29U);
  for (size_t i = 0; i < tails.size(); ++i) {
    long double tail = 0;
    for (int k = 60; k > static_cast<int>(i); --k) tail += 2 * density(k);
    // By Poisson's formula the densities sum to this, within 10^-87.
    const long double expected = std::ldexp(tail / (3.2L * std::sqrt(2 * M_PIl)), 64);
    EXPECT_LE(std::abs(tails[i] - expected), 0.501L + expected * 1e-17L) << i;
  }
}

TEST(GaussianTable, HasBinsWithExactlyThoseWeights) {
  for (size_t bits = 8; bits <= 64; ++bits) {
    const GaussianTable table(bits);
    std::array<uint64_t, GaussianTable::kBins> weights{};
    for (size_t bin = 0; bin < weights.size(); ++bin) {
      weights[bin] += table.bins()[bin].threshold;
      weights[table.bins()[bin].alias] += (uint64_t{1} << (bits - 5)) - table.bins()[bin].threshold;
    }
    uint64_t tail = 0;
    for (size_t i = weights.size() - 1; i > 0; --i) {
      tail += weights[i];
      ASSERT_EQ(tail, i <= table.tails().size() ? table.tails()[i - 1] : 0) << bits;
    }
  }
}

class Mpc : public ::testing::TestWithParam<std::tuple<size_t, Variant>> {
 protected:
  static void run(const std::function<void(AdditiveMpc&)>& party) {
    run_parties(std::get<0>(GetParam()), std::get<1>(GetParam()), party);
  }
};

INSTANTIATE_TEST_SUITE_P(Parties, Mpc,
                         ::testing::Combine(::testing::Values(2, 3),
                                            ::testing::Values(Variant::kPaper, Variant::kBest)));

TEST_P(Mpc, TuplesAreRightFreshAndUniform) {
  std::mutex mutex;
  std::set<uint64_t> seen;
  run([&](AdditiveMpc& mpc) {
    const PartyRange all = mpc.everyone();
    const auto expect_fresh = [&](std::span<const uint64_t> words) {
      const std::lock_guard lock(mutex);
      for (const uint64_t word : words) EXPECT_TRUE(seen.insert(word).second);
    };
    for (int batch = 0; batch < 2; ++batch) {
      BitTriples bits = make_bit_triples(mpc, all, 70);
      // One party's share of the product says nothing about its shares of the factors.
      std::vector<size_t> views(8);
      for (const uint64_t view : from_wires(Number{bits.a, bits.b, bits.product})) ++views[view];
      EXPECT_TRUE(testing::looks_uniform(views));
      for (Bits* part : {&bits.a, &bits.b, &bits.product}) {
        expect_fresh(part->words);
        mpc.open_bits(all, part->words);
      }
      for (size_t i = 0; i < bits.a.size(); ++i) {
        EXPECT_EQ(bits.product.words[i], bits.a.words[i] & bits.b.words[i]);
      }
    }
    for (const uint64_t q : {uint64_t{3}, kLargestPrime}) {
      const Modulus modulus(q);
      Triples triples = make_triples(mpc, all, modulus, 640);
      for (Shares* part : {&triples.a, &triples.b, &triples.product}) {
        EXPECT_TRUE(looks_uniform_modulo(q, *part));
        if (q > 3) expect_fresh(*part);
        mpc.open(all, modulus, *part);
      }
      for (size_t i = 0; i < triples.a.size(); ++i) {
        EXPECT_EQ(triples.product[i], static_cast<uint64_t>(Wide{triples.a[i]} * triples.b[i] % q));
      }
    }
  });
}

TEST_P(Mpc, GaussianCircuitHasTheExactDistribution) {
  run([](AdditiveMpc& mpc) {
    const GaussianTable table(11);
    std::vector<uint64_t> every_coin(2 << table.bits());
    for (size_t i = 0; i < every_coin.size(); ++i) every_coin[i] = i;
    GaussianCoins coins{share_wires(mpc, every_coin, table.bits() + 1), {}};
    coins.sign = coins.uniform.back();
    coins.uniform.pop_back();
    std::map<int64_t, uint64_t> counts;
    for (const int64_t value : open_weighted(mpc, sample_gaussian(mpc, table, coins))) {
      ++counts[value];
    }
    uint64_t tail = 0;
    for (auto magnitude = static_cast<int64_t>(table.tails().size()); magnitude > 0; --magnitude) {
      EXPECT_EQ(counts[magnitude], counts[-magnitude]);
      EXPECT_EQ(tail += counts[magnitude], table.tails()[magnitude - 1]);
    }
    EXPECT_EQ(counts[0] + 2 * tail, every_coin.size());
  });
}

TEST_P(Mpc, GaussianCircuitIsRightAtEveryThreshold) {
  run([](AdditiveMpc& mpc) {
    const GaussianTable table(64);
    std::vector<uint64_t> edges = {0, ~uint64_t{0}};
    for (const uint64_t tail : table.tails()) edges.insert(edges.end(), {tail - 1, tail});
    for (uint64_t bin = 0; bin < GaussianTable::kBins; ++bin) {
      const uint64_t edge = table.bins()[bin].threshold * GaussianTable::kBins + bin;
      edges.insert(edges.end(), {edge - GaussianTable::kBins, edge});
    }
    const GaussianCoins coins{share_wires(mpc, edges, 64), Bits(words_for(edges.size()))};
    const std::vector<int64_t> values = open_weighted(mpc, sample_gaussian(mpc, table, coins));
    for (size_t i = 0; i < edges.size(); ++i) {
      EXPECT_EQ(values[i], mpc.variant() == Variant::kPaper
                               ? table.magnitude_by_thresholds(edges[i])
                               : table.magnitude_by_alias(edges[i]));
    }
  });
}

TEST_P(Mpc, KeyMaterialHasItsDistributionAndSharesHideIt) {
  run([](AdditiveMpc& mpc) {
    constexpr size_t kCount = 1000;
    const Residues secret = share_ternary(mpc, kCount, kPrimes);
    const std::vector<int64_t> trits = open_small(mpc, secret);
    std::vector<size_t> counts(3);
    for (const int64_t trit : trits) ++counts.at(trit + 1);
    EXPECT_TRUE(testing::looks_uniform(counts));

    const Residues error = share_gaussian(mpc, kCount, kPrimes);
    const std::vector<int64_t> errors = open_small(mpc, error);
    const std::vector<int64_t> squares = open_small(mpc, square(mpc, secret, kPrimes));
    const std::vector<int64_t> products = open_small(mpc, multiply(mpc, secret, error, kPrimes));
    double variance = 0;
    for (size_t i = 0; i < kCount; ++i) {
      variance += static_cast<double>(errors[i] * errors[i]) / kCount;
      EXPECT_EQ(squares[i], trits[i] * trits[i]);
      EXPECT_EQ(products[i], trits[i] * errors[i]);
    }
    EXPECT_NEAR(variance, 3.2 * 3.2, 3);  // 6.5 deviations

    const Residues sparse = share_fixed_weight(mpc, kCount, 70, kPrimes);
    std::map<int64_t, size_t> entries;
    for (const int64_t entry : open_small(mpc, sparse)) ++entries[entry];
    EXPECT_EQ(entries[1] + entries[-1], 70U);
    EXPECT_EQ(entries[0], kCount - 70);
    for (const Residues* shares : {&secret, &error, &sparse}) {
      EXPECT_TRUE(looks_uniform_modulo(kPrimes[0], shares->first(kCount)));
    }
  });
}

TEST_P(Mpc, ConvertsResiduesToBitsAtTheEdges) {
  run([](AdditiveMpc& mpc) {
    for (const uint64_t q : {uint64_t{3}, uint64_t{64}, kLargestPrime}) {
      const Modulus modulus(q);
      Shares shares = mpc.random_shares(modulus, 128);
      const std::array<uint64_t, 4> edges = {0, 1, q / 2 + 1, q - 1};
      for (size_t i = 0; i < 64; ++i) shares[i] = edges[i >> 2 * mpc.id() & 3];
      Shares values = from_wires(residues_to_bits(mpc, modulus, shares));
      mpc.open_bits(mpc.everyone(), values);
      mpc.open(mpc.everyone(), modulus, shares);
      EXPECT_EQ(values, shares);
    }
  });
}

TEST(FixedWeight, GivesEverySupportEquallyOften) {
  const auto enumerate = [](AdditiveMpc& mpc) {
    std::map<std::vector<int64_t>, size_t> supports;
    for (uint64_t swaps = 0; swaps < 5 * 4 * 3; ++swaps) {
      const Shares distances = {swaps % 5, swaps / 5 % 4, swaps / 20};
      WeightCoins coins{5, {}, Bits(1)};
      for (size_t i = 0; i < 3; ++i) {  // the shares 2 and d - 2
        coins.distances.push_back(mpc.id() == 0 ? 2 : Modulus(5 - i).subtract(distances[i], 2));
      }
      ++supports[open_weighted(mpc, sample_fixed_weight(mpc, coins))];
    }
    EXPECT_EQ(supports.size(), 10U);
    for (const auto& [support, count] : supports) EXPECT_EQ(count, 6U);
  };
  for (const Variant variant : {Variant::kPaper, Variant::kBest})
    run_parties(2, variant, enumerate);
}

TEST(Conversion, WorksInAnUnevenTree) {
  run_parties(5, Variant::kPaper, [](AdditiveMpc& mpc) {
    Shares trits = mpc.random_shares(Modulus(3), 64);
    std::vector<int64_t> values;
    trits_to_residues(mpc, trits, 0, std::span(kPrimes).last(1), [&](size_t, const Shares& shares) {
      values = open_centred(mpc, 257, shares);
    });
    mpc.open(mpc.everyone(), Modulus(3), trits);
    EXPECT_EQ(values, std::vector<int64_t>(trits.begin(), trits.end()));
  });
}

}  // namespace
}  // namespace reprise::gmpfhe
