// AES-128 on AES-NI and VAES, for kernels that are written once for every width.
//
//   simd::aes::dispatch(isa, [&]<class Aes>() { ... });   // does nothing on the portable tier
#pragma once

#include <array>

#include "simd/vector.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace reprise::simd::aes {

using Block = std::array<uint8_t, 16>;

constexpr size_t kInFlight = 8;  // two AES units, each four cycles deep

// All but the last round, whose key a caller may want to fold something into.
template <class Aes>
void run_nine_rounds(const std::array<Block, 11>& round_keys,
                     std::array<typename Aes::V, kInFlight>& states) {
  const auto first_key = Aes::repeat(round_keys[0]);
  for (auto& state : states) state = state ^ first_key;
#pragma GCC unroll 9
  for (size_t round = 1; round < 10; ++round) {
    const auto round_key = Aes::repeat(round_keys[round]);
    for (auto& state : states) state = Aes::round(state, round_key);
  }
}

#ifdef __x86_64__
struct AesNi {
  using V = simd::Vector<16>;
  [[gnu::target("aes")]] static V round(const V& state, const V& key) {
    return {V::Words(_mm_aesenc_si128(__m128i(state.words), __m128i(key.words)))};
  }
  [[gnu::target("aes")]] static V last_round(const V& state, const V& key) {
    return {V::Words(_mm_aesenclast_si128(__m128i(state.words), __m128i(key.words)))};
  }
  static V repeat(const Block& block) { return V::load(block.data()); }
};

struct Vaes256 {
  using V = simd::Vector<32>;
  [[gnu::target("avx2,vaes")]] static V round(const V& state, const V& key) {
    return {V::Words(_mm256_aesenc_epi128(__m256i(state.words), __m256i(key.words)))};
  }
  [[gnu::target("avx2,vaes")]] static V last_round(const V& state, const V& key) {
    return {V::Words(_mm256_aesenclast_epi128(__m256i(state.words), __m256i(key.words)))};
  }
  [[gnu::target("avx2")]] static V repeat(const Block& block) {
    return {V::Words(_mm256_broadcastsi128_si256(__m128i(AesNi::repeat(block).words)))};
  }
};

struct Vaes512 {
  using V = simd::Vector<64>;
  [[gnu::target("avx512f,vaes")]] static V round(const V& state, const V& key) {
    return {V::Words(_mm512_aesenc_epi128(__m512i(state.words), __m512i(key.words)))};
  }
  [[gnu::target("avx512f,vaes")]] static V last_round(const V& state, const V& key) {
    return {V::Words(_mm512_aesenclast_epi128(__m512i(state.words), __m512i(key.words)))};
  }
  [[gnu::target("avx512f")]] static V repeat(const Block& block) {
    return {V::Words(_mm512_maskz_broadcast_i32x4(0xffff, __m128i(AesNi::repeat(block).words)))};
  }
};

template <class Kernel>
[[REPRISE_FLATTEN, gnu::target("avx2,aes")]] void run_aes_ni(Kernel& kernel) {
  kernel.template operator()<AesNi>();
}

template <class Kernel>
[[REPRISE_FLATTEN, gnu::target("avx2,vaes")]] void run_vaes_256(Kernel& kernel) {
  kernel.template operator()<Vaes256>();
}

template <class Kernel>
[[REPRISE_FLATTEN, gnu::target("avx512f,vaes")]] void run_vaes_512(Kernel& kernel) {
  kernel.template operator()<Vaes512>();
}
#endif

template <class Kernel>
void dispatch([[maybe_unused]] Isa isa, [[maybe_unused]] Kernel kernel) {
#ifdef __x86_64__
  if (isa == Isa::kAvx512) run_vaes_512(kernel);
  if (isa == Isa::kVaes) run_vaes_256(kernel);
  if (isa == Isa::kAvx2) run_aes_ni(kernel);
#endif
}

}  // namespace reprise::simd::aes
