// The integers modulo any q from 2 to 2^64 - 1: the general form of word-sized arithmetic, and the
// plain twin of every special one in this folder.
//
//   const Modulus q(65537);
//   q.multiply(a, q.inverse(b));
//
// An element is a plain integer below q. No operation branches on one or divides by one.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "core/bytes.h"

namespace reprise::math {

using Wide = __uint128_t;

bool is_prime(uint64_t number);

// Exactly uniform, by rejection. fill(bytes) gives uniform bytes; equal streams give equal words.
template <class Fill>
void sample_below(uint64_t bound, Fill&& fill, std::span<uint64_t> out) {
  const uint64_t mask = ~uint64_t{0} >> std::countl_zero(bound);
  while (!out.empty()) {
    fill(mutable_bytes_of(out));
    size_t kept = 0;
    for (const uint64_t drawn : out) {
      out[kept] = drawn & mask;
      kept += static_cast<size_t>((drawn & mask) < bound);
    }
    out = out.subspan(kept);
  }
}

class Modulus {
 public:
  using Element = uint64_t;

  explicit Modulus(uint64_t q)
      : q_(q),
        shift_(std::countl_zero(q)),
        reciprocal_(static_cast<uint64_t>(~Wide{0} / (q << shift_))) {}

  uint64_t value() const { return q_; }
  unsigned bits() const { return std::bit_width(q_ - 1); }
  size_t wire_bytes() const { return divide_up(bits(), 8); }

  Element add(Element a, Element b) const { return subtract(a, q_ - b); }
  Element subtract(Element a, Element b) const { return a - b + (q_ & -uint64_t{a < b}); }
  Element negate(Element a) const { return subtract(0, a); }
  Element multiply(Element a, Element b) const { return reduce_short(Wide{a} * b); }
  Element power(Element base, uint64_t public_exponent) const;

  Element reduce(Wide x) const {
    return reduce_short(Wide{reduce_short(x >> 64)} << 64 | static_cast<uint64_t>(x));
  }
  Element from_signed(int64_t x) const {
    const auto negative = static_cast<uint64_t>(x >> 63);
    return subtract(reduce_short(x & ~negative), reduce_short(-(x & negative)));
  }
  // From two uniform words, within q / 2^128 of uniform.
  template <class TwoWords>
  Element from_random(const TwoWords& bits) const {
    return static_cast<uint64_t>((Wide{bits[1]} * q_ + (Wide{bits[0]} * q_ >> 64)) >> 64);
  }

  // These need a prime. Zero gives zero.
  Element inverse(Element a) const { return power(a, q_ - 2); }
  // The first of 2^((q - 1) / order), 3^((q - 1) / order), ... that has this order. Refuses an
  // order that does not divide q - 1.
  Element root_of_unity(uint64_t order) const;

 private:
  // For x below q * 2^64: Moller and Granlund, "Improved Division by Invariant Integers".
  Element reduce_short(Wide x) const {
    const uint64_t divisor = q_ << shift_;
    x <<= shift_;
    const Wide estimate = Wide{reciprocal_} * static_cast<uint64_t>(x >> 64) + x;
    uint64_t rest =
        static_cast<uint64_t>(x) - (static_cast<uint64_t>(estimate >> 64) + 1) * divisor;
    rest += divisor & -uint64_t{rest > static_cast<uint64_t>(estimate)};
    rest -= divisor & -uint64_t{rest >= divisor};
    return rest >> shift_;
  }

  uint64_t q_;
  int shift_;
  uint64_t reciprocal_;
};

}  // namespace reprise::math
