#include "core/kernels/ctr.h"

#include "simd/aes.h"

namespace reprise {
namespace {

using simd::aes::kInFlight;

template <class Aes>
size_t encrypt_counters(const CtrKey& key, uint64_t counter, MutableBytes out, bool accumulate) {
  using V = typename Aes::V;
  constexpr size_t kBlocks = V::kBytes / sizeof(Block);
  constexpr size_t kStride = kInFlight * V::kBytes;

  V counters{};
  V step{};
  for (size_t block = 0; block < kBlocks; ++block) {
    counters.words[2 * block] = counter + block;
    step.words[2 * block] = kBlocks;
  }
  const size_t size = out.size() - out.size() % kStride;
  for (uint8_t* at = out.data(); at != out.data() + size; at += kStride) {
    std::array<V, kInFlight> states;
    for (V& state : states) {
      state = counters;
      counters.words += step.words;
    }
    simd::aes::run_nine_rounds<Aes>(key.round_keys, states);
    const V last_key = Aes::repeat(key.round_keys[10]);
    for (size_t i = 0; i < kInFlight; ++i) {
      uint8_t* to = at + i * V::kBytes;
      Aes::last_round(states[i], accumulate ? last_key ^ V::load(to) : last_key).store(to);
    }
  }
  return size;
}

}  // namespace

#ifdef __x86_64__
[[gnu::target("avx2,aes")]] void expand_ctr_key(const Block& key, CtrKey& expanded) {
  constexpr std::array<int, 10> kRoundConstants = {1, 2, 4, 8, 16, 32, 64, 128, 0x1b, 0x36};
  expanded.round_keys[0] = key;
  auto words = std::bit_cast<__m128i>(key);
  for (size_t round = 1; round <= 10; ++round) {
    // With the rotated last word in every column, ShiftRows does nothing and this is SubWord.
    const __m128i substituted =
        _mm_aesenclast_si128(_mm_shuffle_epi8(words, _mm_set1_epi32(0x0c0f0e0d)),
                             _mm_set1_epi32(kRoundConstants[round - 1]));
    words ^= _mm_slli_si128(words, 4);
    words ^= _mm_slli_si128(words, 8) ^ substituted;
    expanded.round_keys[round] = std::bit_cast<Block>(words);
  }
}
#else
void expand_ctr_key(const Block&, CtrKey&) {}
#endif

size_t run_ctr(Isa isa, const CtrKey& key, uint64_t counter, MutableBytes out, bool accumulate) {
  size_t done = 0;
  simd::aes::dispatch(
      isa, [&]<class Aes>() { done = encrypt_counters<Aes>(key, counter, out, accumulate); });
  return done;
}

}  // namespace reprise
