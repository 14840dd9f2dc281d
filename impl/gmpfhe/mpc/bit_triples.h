// Triples over Z_2: from short-secret OT in the paper's variant, and from silent OT in the best.
//
//   c = (a_0 ^ ... ^ a_n-1)(b_0 ^ ... ^ b_n-1): own terms locally, and a_i b_j ^ a_j b_i by OT
//
// Passively secure against all parties but one. Gates calls make_bit_triples() as it needs them.
#pragma once

#include "gmpfhe/mpc/additive_mpc.h"

namespace reprise::gmpfhe {

// Shares of uniform a and b, and of a & b.
struct BitTriples {
  Bits a;
  Bits b;
  Bits product;
};

// The most words that one call makes, in its two rounds.
size_t bit_triples_per_call(const AdditiveMpc& mpc, PartyRange group);

// It may round `words` up.
BitTriples make_bit_triples(AdditiveMpc& mpc, PartyRange group, size_t words);

}  // namespace reprise::gmpfhe
