// Arithmetic modulo a prime below 2^50, on integers held in lanes of doubles.
//
// A fused multiply-add recovers the low half of a product exactly, so AVX2 serves as well as
// AVX-512. Residues are signed, and sums need no reduction while they stay below 2^51. Nothing
// branches on a value.
#pragma once

#include "simd/lanes.h"

namespace reprise::math::kernels {

inline constexpr size_t kMostReals = 8;

template <class L>
class Reals {
 public:
  using Values = L;
  static constexpr size_t kWidth = simd::kWidth<L>;

  explicit Reals(double prime)
      : minus_prime_(repeat(-prime)), inverse_(repeat(1 / prime)), shift_(repeat(0x1.8p52)) {}

  static L repeat(double x) { return simd::repeat<L>(x); }
  static L load(const double* from) { return simd::load<L>(from); }
  static void store(double* to, L values) { simd::store(to, values); }

  // The integer nearest to a * b, which must be below 2^51.
  L rounded_product(L a, L b) const { return simd::fused(a, b, shift_) - shift_; }

  // At most half the prime, give or take one.
  L reduce(L a) const { return simd::fused(rounded_product(a, inverse_), minus_prime_, a); }

  // a b - quotient * p, exactly, for a quotient near a b / p.
  L remainder(L a, L b, L quotient) const {
    const L high = a * b;
    return simd::fused(quotient, minus_prime_, high) + simd::fused<L>(a, b, -high);
  }

  // Below the prime, for a reduced b and an a below 2^51.
  L multiply(L a, L b) const { return remainder(a, b, rounded_product(a * b, inverse_)); }
  L scale(L a, double b) const { return multiply(a, repeat(b)); }

 private:
  L minus_prime_;
  L inverse_;
  L shift_;  // adding it drops the fraction
};

// Calls kernel(Reals).
template <class Kernel>
void dispatch_modulo(Isa isa, double prime, Kernel kernel) {
  simd::dispatch_lanes<double>(isa, [&]<class L>() { kernel(Reals<L>(prime)); });
}

}  // namespace reprise::math::kernels
