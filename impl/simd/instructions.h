// The few instructions that the compiler does not find by itself. lanes.h wraps most of them.
//
// They are meant to be inlined into a kernel that dispatch() has given their instruction set.
// Vectors cross into them by reference, since the ABI for passing one depends on the target.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>

#include "simd/vector.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace reprise::simd::instructions {

template <class T>
  requires std::is_arithmetic_v<T>
void fill(T& all, T x) {
  all = x;
}

template <std::unsigned_integral T>
void reduce(T& x, T bound) {
  x -= bound;
  x += bound & static_cast<T>(static_cast<std::make_signed_t<T>>(x) >> (8 * sizeof(T) - 1));
}

inline void multiply_high(uint32_t& a, uint32_t b) { a = uint64_t{a} * b >> 32; }
inline void multiply_high(uint64_t& a, uint64_t b) { a = __uint128_t{a} * b >> 64; }
inline void add_product(double& sum, double a, double b) { sum = std::fma(a, b, sum); }

using TwoWords = Vector<16>::Words;

inline void multiply_halves(TwoWords& a, const TwoWords& b) {
  a = (a & 0xffffffff) * (b & 0xffffffff);
}
inline bool any(const TwoWords& a) { return (a[0] | a[1]) != 0; }
inline bool any_zero_byte(const TwoWords& a) {
  return any((a - 0x0101010101010101) & ~a & 0x8080808080808080);
}

#ifdef __x86_64__
using FourWords = Vector<32>::Words;
using EightHalves = uint32_t __attribute__((vector_size(32)));
using FourReals = double __attribute__((vector_size(32)));

template <class L, class T>
  requires(sizeof(L) == 32)
[[gnu::target("avx2")]] void fill(L& all, T x) {
  all = x - L{};
}
[[gnu::target("avx2")]] inline void reduce(EightHalves& x, const EightHalves& bound) {
  x = EightHalves(_mm256_min_epu32(__m256i(x), __m256i(x - bound)));
}
[[gnu::target("avx2")]] inline void reduce(FourWords& x, const FourWords& bound) {
  const auto less = __m256d(x - bound);
  x = FourWords(_mm256_blendv_pd(less, __m256d(x), less));
}
[[gnu::target("avx2")]] inline void multiply_high(EightHalves& a, const EightHalves& b) {
  const __m256i even = _mm256_mul_epu32(__m256i(a), __m256i(b));
  const __m256i odd = _mm256_mul_epu32(_mm256_shuffle_epi32(__m256i(a), 0xf5),
                                       _mm256_shuffle_epi32(__m256i(b), 0xf5));
  a = EightHalves(_mm256_blend_epi32(_mm256_shuffle_epi32(even, 0xf5), odd, 0xaa));
}
[[gnu::target("avx2,fma")]] inline void add_product(FourReals& sum, const FourReals& a,
                                                    const FourReals& b) {
  sum = _mm256_fmadd_pd(a, b, sum);
}
[[gnu::target("avx2")]] inline void multiply_halves(FourWords& a, const FourWords& b) {
  a = FourWords(_mm256_mul_epu32(__m256i(a), __m256i(b)));
}
[[gnu::target("avx2")]] inline bool any(const FourWords& a) {
  return _mm256_testz_si256(__m256i(a), __m256i(a)) == 0;
}
[[gnu::target("avx2")]] inline bool any_zero_byte(const FourWords& a) {
  return _mm256_movemask_epi8(_mm256_cmpeq_epi8(__m256i(a), __m256i{})) != 0;
}

// The masked intrinsics, with every lane on, avoid GCC 12's false warning about the plain ones.
using EightWords = Vector<64>::Words;
using SixteenHalves = uint32_t __attribute__((vector_size(64)));
using EightReals = double __attribute__((vector_size(64)));

template <class L, class T>
  requires(sizeof(L) == 64)
[[gnu::target("avx512f")]] void fill(L& all, T x) {
  all = x - L{};
}
[[gnu::target("avx512f")]] inline void reduce(SixteenHalves& x, const SixteenHalves& bound) {
  x = SixteenHalves(_mm512_maskz_min_epu32(0xffff, __m512i(x), __m512i(x - bound)));
}
[[gnu::target("avx512f")]] inline void reduce(EightWords& x, const EightWords& bound) {
  x = EightWords(_mm512_maskz_min_epu64(0xff, __m512i(x), __m512i(x - bound)));
}
[[gnu::target("avx512f")]] inline void multiply_high(SixteenHalves& a, const SixteenHalves& b) {
  const __m512i even = _mm512_maskz_mul_epu32(0xff, __m512i(a), __m512i(b));
  const __m512i odd =
      _mm512_maskz_mul_epu32(0xff, _mm512_maskz_shuffle_epi32(0xffff, __m512i(a), _MM_PERM_DDBB),
                             _mm512_maskz_shuffle_epi32(0xffff, __m512i(b), _MM_PERM_DDBB));
  a = SixteenHalves(_mm512_mask_shuffle_epi32(odd, 0x5555, even, _MM_PERM_DDBB));
}
[[gnu::target("avx512f")]] inline void add_product(EightReals& sum, const EightReals& a,
                                                   const EightReals& b) {
  sum = _mm512_fmadd_pd(a, b, sum);
}
[[gnu::target("avx512f")]] inline void multiply_halves(EightWords& a, const EightWords& b) {
  a = EightWords(_mm512_maskz_mul_epu32(0xff, __m512i(a), __m512i(b)));
}
[[gnu::target("avx512f")]] inline bool any(const EightWords& a) {
  return _mm512_test_epi64_mask(__m512i(a), __m512i(a)) != 0;
}
[[gnu::target("avx512f,avx512bw")]] inline bool any_zero_byte(const EightWords& a) {
  return _mm512_testn_epi8_mask(__m512i(a), __m512i(a)) != 0;
}
// The 104-bit products of the lanes' lower 52 bits, added to two sums. Not all AVX-512 has it.
[[gnu::target("avx512f,avx512ifma")]] inline void add_product_52(EightWords& low, EightWords& high,
                                                                 const EightWords& a,
                                                                 const EightWords& b) {
  low = EightWords(_mm512_madd52lo_epu64(__m512i(low), __m512i(a), __m512i(b)));
  high = EightWords(_mm512_madd52hi_epu64(__m512i(high), __m512i(a), __m512i(b)));
}
#endif

}  // namespace reprise::simd::instructions
