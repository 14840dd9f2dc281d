// The integers modulo a 256-bit prime that is 2^256 less a short gap, as both of secp256k1's are.
// What a product has above 2^256 folds back as a multiple of that gap.
//
// An element is its integer, always below the prime. Nothing but inverse() branches on one. The
// plain twin is GMP.
#pragma once

#include <array>
#include <cstring>

#include "core/random.h"

namespace reprise::math {

inline uint64_t add_with_carry(uint64_t a, uint64_t b, uint8_t& carry) {
#ifdef __x86_64__
  unsigned long long sum = 0;
  carry = __builtin_ia32_addcarryx_u64(carry, a, b, &sum);
#else
  const __uint128_t sum = __uint128_t{a} + b + carry;
  carry = static_cast<uint8_t>(sum >> 64);
#endif
  return static_cast<uint64_t>(sum);
}

template <class Prime>
class Field256 {
 public:
  using Limbs = std::array<uint64_t, 4>;
  static constexpr size_t kBytes = 32;

  // Of up to kMostTerms products.
  class Sum {
   public:
    static constexpr size_t kMostTerms = 256;
    void add(const Field256& a, const Field256& b);
    Field256 total() const;

   private:
    std::array<uint64_t, 9> limbs_{};
  };

  Field256() = default;
  static Field256 of(uint64_t integer) { return reduced({integer}, 0); }
  static Field256 of_limbs(const Limbs& limbs) { return reduced(limbs, 0); }
  uint64_t low_word() const { return limbs_[0]; }
  const Limbs& limbs() const { return limbs_; }

  friend Field256 operator+(const Field256& a, const Field256& b) {
    Limbs sum;
    uint8_t carry = 0;
    for (size_t i = 0; i < 4; ++i) sum[i] = add_with_carry(a.limbs_[i], b.limbs_[i], carry);
    return reduced(sum, carry);
  }
  friend Field256 operator-(const Field256& a, const Field256& b) {
    Field256 result;
    Limbs& limbs = result.limbs_;
    uint8_t carry = 1;
    for (size_t i = 0; i < 4; ++i) limbs[i] = add_with_carry(a.limbs_[i], ~b.limbs_[i], carry);
    const uint64_t if_borrowed = uint64_t{carry} - 1;
    Limbs negated_gap;
    for (size_t i = 0; i < 4; ++i) negated_gap[i] = ~(Prime::kGap[i] & if_borrowed);
    carry = 1;
    for (size_t i = 0; i < 4; ++i) limbs[i] = add_with_carry(limbs[i], negated_gap[i], carry);
    return result;
  }
  friend Field256 operator-(const Field256& a) { return Field256() - a; }
  Field256 operator*(const Field256& other) const;
  friend bool operator==(const Field256& a, const Field256& b) = default;

  // For public values. Zero gives zero.
  Field256 inverse() const;

  // The integer, in kBytes little-endian bytes. Any bytes decode to some element.
  void encode(uint8_t* out) const { std::memcpy(out, limbs_.data(), kBytes); }
  static Field256 decode(const uint8_t* in) {
    Limbs limbs;
    std::memcpy(limbs.data(), in, kBytes);
    return of_limbs(limbs);
  }

  // Within 2^-127 of uniform.
  static void sample(Prg& prg, std::span<Field256> out) {
    prg.fill(mutable_bytes_of(out));
    for (Field256& element : out) element = of_limbs(element.limbs_);
  }

 private:
  // Of limbs + 2^256 * overflow, which must be below twice the prime.
  static Field256 reduced(const Limbs& limbs, uint64_t overflow) {
    Limbs less_prime;
    uint8_t carry = 0;
    for (size_t i = 0; i < 4; ++i) less_prime[i] = add_with_carry(limbs[i], Prime::kGap[i], carry);
    const uint64_t if_beyond = -(overflow | carry);
    Field256 result;
    for (size_t i = 0; i < 4; ++i) {
      result.limbs_[i] = limbs[i] ^ ((limbs[i] ^ less_prime[i]) & if_beyond);
    }
    return result;
  }

  template <size_t Size>
  static Field256 reduced_product(const std::array<uint64_t, Size>& limbs);

  Limbs limbs_{};
};

struct Secp256k1Prime {
  static constexpr std::array<uint64_t, 4> kGap = {0x1000003d1};
  static constexpr size_t kGapLimbs = 1;
};

struct Secp256k1Order {
  static constexpr std::array<uint64_t, 4> kGap = {0x402da1732fc9bebf, 0x4551231950b75fc4, 1};
  static constexpr size_t kGapLimbs = 3;
};

}  // namespace reprise::math
