// The few vector operations that the compiler does not find by itself. They are meant to be inlined
// into a flattened kernel that has their instruction set. Results are wrapped, since the ABI for
// returning a bare vector depends on the target.
#pragma once

#include "simd/vector.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace reprise::hss::lanes {

using Two = simd::Vector<16>::Words;
using Four = simd::Vector<32>::Words;
using Eight = simd::Vector<64>::Words;

// The products of the lanes' low halves.
inline simd::Vector<16> multiply_halves(const Two& a, const Two& b) {
  return (a & 0xffffffff) * (b & 0xffffffff);
}

inline bool any(const Two& a) { return (a[0] | a[1]) != 0; }

inline bool any_zero_byte(const Two& a) {
  return any((a - 0x0101010101010101) & ~a & 0x8080808080808080);
}

// Lanes 1 and up of `a`, and then lane 0 of `b`.
inline simd::Vector<16> shift_in(const Two& a, const Two& b) {
  return __builtin_shufflevector(a, b, 1, 2);
}

#ifdef __x86_64__
[[gnu::target("avx2")]] inline simd::Vector<32> multiply_halves(const Four& a, const Four& b) {
  return Four(_mm256_mul_epu32(__m256i(a), __m256i(b)));
}

[[gnu::target("avx2")]] inline bool any(const Four& a) {
  return _mm256_testz_si256(__m256i(a), __m256i(a)) == 0;
}

[[gnu::target("avx2")]] inline bool any_zero_byte(const Four& a) {
  return _mm256_movemask_epi8(_mm256_cmpeq_epi8(__m256i(a), __m256i{})) != 0;
}

[[gnu::target("avx2")]] inline simd::Vector<32> shift_in(const Four& a, const Four& b) {
  return __builtin_shufflevector(a, b, 1, 2, 3, 4);
}

// The masked forms, since GCC 12 warns about the undefined operand of the others.
[[gnu::target("avx512f")]] inline simd::Vector<64> multiply_halves(const Eight& a, const Eight& b) {
  return Eight(_mm512_maskz_mul_epu32(0xff, __m512i(a), __m512i(b)));
}

[[gnu::target("avx512f")]] inline bool any(const Eight& a) {
  return _mm512_test_epi64_mask(__m512i(a), __m512i(a)) != 0;
}

[[gnu::target("avx512f,avx512bw")]] inline bool any_zero_byte(const Eight& a) {
  return _mm512_testn_epi8_mask(__m512i(a), __m512i(a)) != 0;
}

[[gnu::target("avx512f")]] inline simd::Vector<64> shift_in(const Eight& a, const Eight& b) {
  return Eight(_mm512_maskz_alignr_epi64(0xff, __m512i(b), __m512i(a), 1));
}
#endif

}  // namespace reprise::hss::lanes
