// Products of polynomials over GF(2), for kernels that are written once for every width.
//
//   simd::carryless::dispatch(isa, [&]<class Tier>() { Tier::template product<0>(a, b); });
//
// product<Word>(a, b) multiplies that word of each 128-bit lane of a and b, and fills the lane.
#pragma once

#include "simd/vector.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace reprise::simd::carryless {

// The plain twin, in constant time. Of numbers that keep only every fifth bit, an integer product
// has room for its carries in the gaps.
inline __uint128_t plain_product(uint64_t a, uint64_t b) {
  constexpr uint64_t kFifths = 0x1084210842108421;
  constexpr __uint128_t kWideFifths = __uint128_t{kFifths} << 65 | kFifths;
  __uint128_t product = 0;
  for (size_t place = 0; place < 5; ++place) {
    __uint128_t sum = 0;
    for (size_t i = 0; i < 5; ++i) {
      sum ^= __uint128_t{a & kFifths << i} * (b & kFifths << (place + 5 - i) % 5);
    }
    product |= sum & kWideFifths << place;
  }
  return product;
}

struct Plain {
  using V = Vector<16>;
  template <int Word>
  static V product(const V& a, const V& b) {
    const __uint128_t whole = plain_product(a.words[Word], b.words[Word]);
    return {V::Words{static_cast<uint64_t>(whole), static_cast<uint64_t>(whole >> 64)}};
  }
};

#ifdef __x86_64__
struct Pclmul {
  using V = Vector<16>;
  template <int Word>
  [[gnu::target("pclmul")]] static V product(const V& a, const V& b) {
    return {V::Words(_mm_clmulepi64_si128(__m128i(a.words), __m128i(b.words), 0x11 * Word))};
  }
};

struct Pclmul256 {
  using V = Vector<32>;
  template <int Word>
  [[gnu::target("avx2,pclmul,vpclmulqdq")]] static V product(const V& a, const V& b) {
    return {V::Words(_mm256_clmulepi64_epi128(__m256i(a.words), __m256i(b.words), 0x11 * Word))};
  }
};

struct Pclmul512 {
  using V = Vector<64>;
  template <int Word>
  [[gnu::target("avx512f,pclmul,vpclmulqdq")]] static V product(const V& a, const V& b) {
    return {V::Words(_mm512_clmulepi64_epi128(__m512i(a.words), __m512i(b.words), 0x11 * Word))};
  }
};

template <class Kernel>
[[REPRISE_FLATTEN, gnu::target("avx2,pclmul")]] void run_128(Kernel& kernel) {
  kernel.template operator()<Pclmul>();
}

template <class Kernel>
[[REPRISE_FLATTEN, gnu::target("avx2,pclmul,vpclmulqdq")]] void run_256(Kernel& kernel) {
  kernel.template operator()<Pclmul256>();
}

template <class Kernel>
[[REPRISE_FLATTEN, gnu::target("avx512f,avx512bw,avx512dq,avx512vl,pclmul,vpclmulqdq")]] void
run_512(Kernel& kernel) {
  kernel.template operator()<Pclmul512>();
}
#endif

template <class Kernel>
void dispatch([[maybe_unused]] Isa isa, Kernel kernel) {
#ifdef __x86_64__
  if (isa == Isa::kAvx512) return run_512(kernel);
  if (isa == Isa::kVaes) return run_256(kernel);
  if (isa == Isa::kAvx2) return run_128(kernel);
#endif
  kernel.template operator()<Plain>();
}

}  // namespace reprise::simd::carryless
