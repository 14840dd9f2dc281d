// Shares of the product of one party's ring element and another's integer, from one OT for each
// bit of the integer: Gilboa, "Two Party RSA Key Generation".
//
//   x y = sum of 2^k x_k y, and an OT shares each x_k y
//
// Passively secure. Both sides of each Crossing call add_cross_products() together.
#pragma once

#include "gmpfhe/mpc/additive_mpc.h"

namespace reprise::gmpfhe {

struct WordRange {
  size_t first = 0;
  size_t end = 0;
};

// For the instances in `sent`, our values meet the peer's multipliers. For those in `received`,
// the peer's values meet ours.
struct Crossing {
  size_t peer;
  WordRange sent;
  WordRange received;
};

// Adds our share of each product to `sums`. Both ends of a crossing name the same `group`, which
// sets how much goes in a round. Ring is Modulus or MaskRing.
template <class Ring>
void add_cross_products(AdditiveMpc& mpc, PartyRange group, const Ring& ring,
                        std::span<const Crossing> crossings,
                        std::span<const typename Ring::Element> values,
                        std::span<const Bits> multipliers, std::span<typename Ring::Element> sums);

}  // namespace reprise::gmpfhe
