// What a key generation needs from the MPC, as this party's additive shares. They are laid out by
// prime: `count` reduced words for the first, then for the second, and so on.
//
// Passively secure against all parties but one.
//
//   const Residues s = share_ternary(mpc, degree, primes);
#pragma once

#include "gmpfhe/mpc/conversions.h"

namespace reprise::gmpfhe {

using Residues = Buffer<uint64_t>;

// Uniform in {-1, 0, 1}.
Residues share_ternary(AdditiveMpc& mpc, size_t count, Primes primes);

// Deviation 3.2, from 64-bit thresholds. Samples share their rounds in batches of 2^18.
Residues share_gaussian(AdditiveMpc& mpc, size_t count, Primes primes);

// `weight` entries are 1 or -1, and the others 0.
Residues share_fixed_weight(AdditiveMpc& mpc, size_t count, size_t weight, Primes primes);

// Entry by entry.
Residues square(AdditiveMpc& mpc, std::span<const uint64_t> shares, Primes primes);
Residues multiply(AdditiveMpc& mpc, std::span<const uint64_t> x, std::span<const uint64_t> y,
                  Primes primes);

}  // namespace reprise::gmpfhe
