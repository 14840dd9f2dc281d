#include "math/field256.h"

#include <gmp.h>

namespace reprise::math {
namespace {

template <size_t Size>
using Number = std::array<uint64_t, Size>;

// sum += word * factor * 2^(64 * shift), for the first `Limbs` limbs of the factor. The caller
// knows that the result fits.
template <size_t Limbs, size_t Size>
[[gnu::always_inline]] inline void add_multiple(Number<Size>& sum, uint64_t word,
                                                const Number<4>& factor, size_t shift,
                                                size_t last_limb) {
  Number<Limbs + 1> row{};
  Number<Limbs> high{};
#pragma GCC unroll 4
  for (size_t i = 0; i < Limbs; ++i) {
    const __uint128_t product = __uint128_t{word} * factor[i];
    row[i] = static_cast<uint64_t>(product);
    high[i] = static_cast<uint64_t>(product >> 64);
  }
  uint8_t carry = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < Limbs; ++i) row[i + 1] = add_with_carry(row[i + 1], high[i], carry);
  carry = 0;
#pragma GCC unroll 9
  for (size_t i = shift; i <= last_limb; ++i) {
    sum[i] = add_with_carry(sum[i], i - shift <= Limbs ? row[i - shift] : 0, carry);
  }
}

[[gnu::always_inline]] inline Number<8> product_of(const Number<4>& a, const Number<4>& b) {
  Number<8> product{};
#pragma GCC unroll 4
  for (size_t i = 0; i < 4; ++i) add_multiple<4>(product, a[i], b, i, i + 4);
  return product;
}

// Replaces 2^256 by the gap.
template <class Prime, size_t Out, size_t In>
[[gnu::always_inline]] inline Number<Out> fold(const Number<In>& number) {
  Number<Out> folded = {number[0], number[1], number[2], number[3]};
  const Number<4> high = {number[4], In > 5 ? number[5 % In] : 0, In > 6 ? number[6 % In] : 0,
                          In > 7 ? number[7 % In] : 0};
#pragma GCC unroll 3
  for (size_t i = 0; i < Prime::kGapLimbs; ++i) {
    add_multiple<std::min<size_t>(In - 4, 4)>(folded, Prime::kGap[i], high, i, Out - 1);
  }
  if constexpr (In > 8) add_multiple<Prime::kGapLimbs>(folded, number[8], Prime::kGap, 4, Out - 1);
  return folded;
}

}  // namespace

template <class Prime>
template <size_t Size>
[[gnu::always_inline]] inline Field256<Prime> Field256<Prime>::reduced_product(
    const std::array<uint64_t, Size>& limbs) {
  // From below 2^520: the base prime's gap leaves 297 bits, and the order's 393 and then 266.
  const Number<4 + Prime::kGapLimbs> once = fold<Prime, 4 + Prime::kGapLimbs>(limbs);
  Number<5> last = fold<Prime, 5>(once);
  if constexpr (Prime::kGapLimbs > 1) last = fold<Prime, 5>(last);
  return reduced({last[0], last[1], last[2], last[3]}, last[4]);
}

template <class Prime>
Field256<Prime> Field256<Prime>::operator*(const Field256& other) const {
  return reduced_product(product_of(limbs_, other.limbs_));
}

template <class Prime>
void Field256<Prime>::Sum::add(const Field256& a, const Field256& b) {
  const Number<8> product = product_of(a.limbs_, b.limbs_);
  uint8_t carry = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < 8; ++i) limbs_[i] = add_with_carry(limbs_[i], product[i], carry);
  limbs_[8] += carry;
}

template <class Prime>
Field256<Prime> Field256<Prime>::Sum::total() const {
  return reduced_product(limbs_);
}

template <class Prime>
Field256<Prime> Field256<Prime>::inverse() const {
  Limbs prime = (-of(1)).limbs_;
  ++prime[0];
  mpz_t value;
  mpz_t modulus;
  mpz_t inverted;
  mpz_init(inverted);
  Field256 result;
  if (mpz_invert(inverted, mpz_roinit_n(value, limbs_.data(), 4),
                 mpz_roinit_n(modulus, prime.data(), 4)) != 0) {
    std::memcpy(result.limbs_.data(), mpz_limbs_read(inverted), mpz_size(inverted) * 8);
  }
  mpz_clear(inverted);
  return result;
}

template class Field256<Secp256k1Prime>;
template class Field256<Secp256k1Order>;

}  // namespace reprise::math
