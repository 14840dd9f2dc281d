// Shared field elements as integers: addition of bits, comparison and remainders.
//
// Each function works on every lane at once, and has ShamirMpc's security. What it opens is masked.
#pragma once

#include "threshold/fields.h"
#include "threshold/shamir_mpc.h"

namespace reprise::threshold {

template <class F>
Shares<F> value_of(const SharedBits<F>& bits) {
  Shares<F> value = bits.back();
  for (size_t i = bits.size() - 1; i-- > 0;) value = value + value + bits[i];
  return value;
}

// Exactly uniform below the prime less one, as bits.
SharedBits<LweField> random_below_prime(ShamirMpc<LweField>& mpc, size_t lanes);

// Each lane's integer, from 0 to p - 1, modulo 2^width. The field has no room for a statistical
// mask, so the one value opened is masked over all of it: to within 1/p, whatever the lane holds.
Shares<LweField> remainder(ShamirMpc<LweField>& mpc, const Shares<LweField>& shares, size_t width);

template <class F>
struct SharedIntegers {
  // One bit wider than a and b.
  static SharedBits<F> add(ShamirMpc<F>& mpc, const SharedBits<F>& a, const SharedBits<F>& b);

  // 1 where the shared number, of fewer than 64 bits, is below that lane's public bound.
  static Shares<F> is_below(ShamirMpc<F>& mpc, const SharedBits<F>& bits,
                            std::span<const uint64_t> bounds);

  // 1 where a < b. Both must be below 2^width, and the width at most 52.
  static Shares<F> is_less(ShamirMpc<F>& mpc, const Shares<F>& a, const Shares<F>& b, size_t width);
};

}  // namespace reprise::threshold
