// Section 4.2: conversions between kinds of shares, passively secure against all parties but one.
//
//   Figure 4    [x] modulo 2 or 3  ->  [x] modulo q      bits_to_residues, trits_to_residues
//   Figure 5    [x] modulo q       ->  [bits of x]       residues_to_bits
//
// Each is one call by every party, for a whole batch.
#pragma once

#include <functional>

#include "gmpfhe/mpc/gates.h"

namespace reprise::gmpfhe {

using Primes = std::span<const uint64_t>;  // each above 4

// Gets our shares modulo primes[index], for one prime after another.
using OnResidues = std::function<void(size_t index, const Shares& shares)>;

// The paper's variant converts each bit for each prime, by Figure 4. The best converts it once, to
// shares over the integers, which hide a value x within |x| / 2^75.
void bits_to_residues(AdditiveMpc& mpc, const WeightedBits& bits, Primes primes,
                      const OnResidues& on_residues);

// From shares of t modulo 3 to shares of t + constant, with t from 0 to 2.
void trits_to_residues(AdditiveMpc& mpc, const Shares& trits, int64_t constant, Primes primes,
                       const OnResidues& on_residues);

// Figure 5. `modulus` is public, may differ between instances, and is as wide as our `share`.
Number residues_to_bits(AdditiveMpc& mpc, PartyRange group, const Number& modulus,
                        const Number& share);
Number residues_to_bits(AdditiveMpc& mpc, const Modulus& modulus, const Shares& shares);

// Ripple adders, for operands of one width. The plain sum has one more wire.
Number add(Gates& gates, const Number& x, const Number& y);
Number add_modulo(Gates& gates, const Number& x, const Number& y, const Number& public_modulus);

}  // namespace reprise::gmpfhe
