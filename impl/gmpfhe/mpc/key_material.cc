#include "gmpfhe/mpc/key_material.h"

#include <algorithm>

#include "gmpfhe/mpc/arithmetic.h"
#include "gmpfhe/mpc/samplers.h"

namespace reprise::gmpfhe {
namespace {

constexpr size_t kBatch = size_t{1} << 18;

// Calls make(size, on_residues) for one batch after another, and lays out what they give.
template <class Make>
Residues collect(size_t count, size_t batch, Primes primes, Make make) {
  Residues all(primes.size() * count);
  for (size_t first = 0; first < count; first += batch) {
    const size_t size = std::min(batch, count - first);
    make(size, [&](size_t index, const Shares& shares) {
      std::copy_n(shares.begin(), size, &all[index * count + first]);
    });
  }
  return all;
}

// Calls compute(modulus, limb) for each prime, where limb(vector) gives that prime's part.
template <class Compute>
Residues by_prime(size_t size, Primes primes, Compute compute) {
  const size_t count = size / primes.size();
  return collect(count, count, primes, [&](size_t, const OnResidues& on_residues) {
    for (size_t index = 0; index < primes.size(); ++index) {
      on_residues(index, compute(Modulus(primes[index]), [&](std::span<const uint64_t> all) {
                    Shares limb(64 * words_for(count));
                    std::copy_n(&all[index * count], count, limb.begin());
                    return limb;
                  }));
    }
  });
}

}  // namespace

Residues share_ternary(AdditiveMpc& mpc, size_t count, Primes primes) {
  return collect(count, kBatch, primes, [&](size_t size, const OnResidues& on_residues) {
    trits_to_residues(mpc, mpc.random_shares(Modulus(3), size), -1, primes, on_residues);
  });
}

Residues share_gaussian(AdditiveMpc& mpc, size_t count, Primes primes) {
  const GaussianTable table(64);
  return collect(count, kBatch, primes, [&](size_t size, const OnResidues& on_residues) {
    const GaussianCoins coins = draw_gaussian_coins(mpc, table, size);
    bits_to_residues(mpc, sample_gaussian(mpc, table, coins), primes, on_residues);
  });
}

Residues share_fixed_weight(AdditiveMpc& mpc, size_t count, size_t weight, Primes primes) {
  return collect(count, count, primes, [&](size_t, const OnResidues& on_residues) {
    const WeightCoins coins = draw_weight_coins(mpc, count, weight);
    bits_to_residues(mpc, sample_fixed_weight(mpc, coins), primes, on_residues);
  });
}

Residues square(AdditiveMpc& mpc, std::span<const uint64_t> shares, Primes primes) {
  constexpr std::array<uint64_t, 3> kSquare = {0, 0, 1};
  return by_prime(shares.size(), primes, [&](const Modulus& modulus, const auto& limb) {
    return mpc.variant() == Variant::kPaper
               ? evaluate(mpc, mpc.everyone(), modulus, kSquare, limb(shares))
               : square_by_ot(mpc, mpc.everyone(), modulus, limb(shares));
  });
}

Residues multiply(AdditiveMpc& mpc, std::span<const uint64_t> x, std::span<const uint64_t> y,
                  Primes primes) {
  return by_prime(x.size(), primes, [&](const Modulus& modulus, const auto& limb) {
    return multiply(mpc, mpc.everyone(), modulus, limb(x), limb(y));
  });
}

}  // namespace reprise::gmpfhe
