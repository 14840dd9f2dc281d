// Passive OLE from Ring-LWE, one in each slot of Z_q[X] / (X^degree + 1).
//
// With a public uniform r, and a fresh ternary key s for each batch:
//
//   request   c  = -r s + e + round(q x / p)
//   reply     d0 = (a + p u) c + round(q b / p) + flood,   d1 = (a + p u) r + e'
//
// Then d0 + d1 s is q (a x + b) / p plus noise, which the flood drowns. No public key is sent: p
// times the request encrypts zero, and u (p r) + e' hides a r by Ring-LWE, since p is a unit modulo
// q. The reply is rounded to a few bits more than p has.
//
// Call make_ring_ole() with a RingShape::choose(), and use it as passive_ole.h says.
#pragma once

#include <vector>

#include "leviosa/ole/passive_ole.h"

namespace reprise::leviosa {

struct RingShape {
  size_t degree;
  std::vector<uint64_t> primes;  // q is their product
  unsigned flood_bits;

  // The smallest ring, at 128 bits of computational security, in which one reply is within
  // 2^-privacy_bits of one that depends on the output alone.
  static RingShape choose(const Field& field, double privacy_bits);

  double modulus_bits() const;
};

// Neither party may have chosen the public seed.
std::unique_ptr<PassiveOle> make_ring_ole(const Field& field, const RingShape& shape,
                                          const Seed& public_seed);

}  // namespace reprise::leviosa
