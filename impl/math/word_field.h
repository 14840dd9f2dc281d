// The integers modulo an odd prime below 2^63, in Montgomery's form: for long chains of products.
//
// An Element holds value * 2^64 mod p and is always below p. No operation branches on an element or
// divides by one.
#pragma once

#include "math/modulus.h"

namespace reprise::math {

// The inverse of an odd number modulo 2^64.
constexpr uint64_t invert_odd(uint64_t odd) {
  uint64_t inverse = odd;  // right in three bits; each of Newton's steps doubles that
  for (int step = 0; step < 5; ++step) inverse *= 2 - odd * inverse;
  return inverse;
}

class WordField {
 public:
  using Element = uint64_t;

  // For a constant. checked() refuses what is not an odd prime below 2^63.
  explicit constexpr WordField(uint64_t prime)
      : prime_(prime),
        prime_inverse_(invert_odd(prime)),
        radix_squared_(static_cast<uint64_t>(-Wide{prime} % prime)) {}
  static WordField checked(uint64_t prime);

  uint64_t prime() const { return prime_; }
  Element from_integer(uint64_t value) const { return multiply(value, radix_squared_); }
  uint64_t to_integer(Element a) const { return reduce(a); }

  Element add(Element a, Element b) const { return subtract(a, prime_ - b); }
  Element subtract(Element a, Element b) const {
    const auto difference = static_cast<int64_t>(a - b);
    return static_cast<uint64_t>(difference) + (prime_ & static_cast<uint64_t>(difference >> 63));
  }
  Element multiply(Element a, Element b) const { return reduce(Wide{a} * b); }
  // number / 2^64, for a number below 2^64 p. Less the multiple of p that has the same lower word,
  // it is a multiple of 2^64.
  Element reduce(Wide number) const {
    const uint64_t quotient = static_cast<uint64_t>(number) * prime_inverse_;
    return subtract(static_cast<uint64_t>(number >> 64),
                    static_cast<uint64_t>(Wide{quotient} * prime_ >> 64));
  }
  Element power(Element base, uint64_t public_exponent) const;
  Element inverse(Element a) const { return power(a, prime_ - 2); }  // zero gives zero

  template <class Fill>
  void sample(Fill&& fill, std::span<Element> out) const {
    sample_below(prime_, fill, out);
  }

 private:
  uint64_t prime_;
  uint64_t prime_inverse_;  // modulo 2^64
  uint64_t radix_squared_;  // 2^128 mod p
};

}  // namespace reprise::math
