// Section 4.3: tuples modulo q, and Beaver's circuit randomization with them. Every vector has a
// whole number of words, and a tuple is used once.
//
// Passively secure against all parties but one.
//
//   const Shares xy = multiply(mpc, mpc.everyone(), q, x, y);
#pragma once

#include "gmpfhe/mpc/additive_mpc.h"

namespace reprise::gmpfhe {

// Shares of uniform a and b, and of ab.
struct Triples {
  Shares a;
  Shares b;
  Shares product;
};

// Straight from OT: it takes no tuple, and opens nothing.
Shares square_by_ot(AdditiveMpc& mpc, PartyRange group, const Modulus& modulus, const Shares& x);

Triples make_triples(AdditiveMpc& mpc, PartyRange group, const Modulus& modulus, size_t count);

// Shares of a, a^2, ..., a^degree for uniform a. An even power costs half a triple.
std::vector<Shares> make_powers(AdditiveMpc& mpc, PartyRange group, const Modulus& modulus,
                                size_t count, size_t degree);

Shares multiply(AdditiveMpc& mpc, PartyRange group, const Modulus& modulus, const Shares& x,
                const Shares& y);

// A public polynomial, constant term first, at each x. It opens one masked value for each.
Shares evaluate(AdditiveMpc& mpc, PartyRange group, const Modulus& modulus,
                std::span<const uint64_t> polynomial, Shares x);

}  // namespace reprise::gmpfhe
