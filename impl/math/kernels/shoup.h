// Products by a constant w modulo p, in lanes of 32 or 64 bits: Shoup's method, as in Harvey,
// "Faster Arithmetic for Number-Theoretic Transforms". With w' = floor(w 2^bits / p) stored beside
// w,
//
//   x w - floor(x w' / 2^bits) p   is x w modulo p, and below 2p, for any word x.
#pragma once

#include "math/modulus.h"
#include "simd/lanes.h"

namespace reprise::math::kernels {

template <class Word>
Word shoup_quotient(uint64_t factor, uint64_t prime) {
  return static_cast<Word>((Wide{factor} << 8 * sizeof(Word)) / prime);
}

// Vectors have no instruction for the upper half of a 64-bit product. Three products of halves give
// it to within two, which leaves a result below 4p.
template <class L>
constexpr unsigned kShoupSlack = sizeof(simd::ElementOf<L>) == 8 && simd::kWidth<L> != 1 ? 4 : 2;

// Below kShoupSlack * p.
template <class L>
L shoup_product(L x, L factor, L quotient, L prime) {
  using simd::multiply_halves;
  if constexpr (kShoupSlack<L> == 2) {
    return x * factor - simd::high_product(x, quotient) * prime;
  } else {
    const L x_high = x >> 32;
    const L q = multiply_halves<L>(x_high, quotient >> 32) +
                (multiply_halves(x_high, quotient) >> 32) +
                (multiply_halves<L>(x, quotient >> 32) >> 32);
    if constexpr (sizeof(L) == 64) {
      return x * factor - q * prime;
    } else {
      // AVX2 has no lower half either.
      const L middle = multiply_halves(x_high, factor) + multiply_halves<L>(x, factor >> 32) -
                       multiply_halves<L>(q >> 32, prime) - multiply_halves<L>(q, prime >> 32);
      return multiply_halves(x, factor) - multiply_halves(q, prime) + (middle << 32);
    }
  }
}

}  // namespace reprise::math::kernels
