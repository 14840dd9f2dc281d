#include "circuit/transpose_kernel.h"

#include <array>
#include <utility>

#include "simd/vector.h"

namespace reprise::circuit {
namespace {

constexpr size_t kRows = 128;
constexpr size_t kRowBytes = 64;

// Swaps bit `Distance` of the row number with the same bit of the place in a byte.
template <size_t Distance, class V>
void swap_bits(std::array<V, 8>& rows, uint64_t low_bits) {
  for (size_t row = 0; row < rows.size(); ++row) {
    if ((row & Distance) != 0) continue;
    auto& upper = rows[row].words;
    auto& lower = rows[row + Distance].words;
    const auto difference = ((upper >> Distance) ^ lower) & low_bits;
    upper ^= difference << Distance;
    lower ^= difference;
  }
}

// Alternates the bytes of one half of each 128-bit lane of a and b.
template <size_t Half, class V, size_t... Byte>
V interleave(const V& a, const V& b, std::index_sequence<Byte...> /*unused*/) {
  using Octets = typename V::Octets;
  return {typename V::Words(__builtin_shufflevector(
      Octets(a.words), Octets(b.words),
      (Byte / 16 * 16 + Half * 8 + Byte % 16 / 2 + Byte % 2 * V::kBytes)...))};
}

// Four perfect shuffles transpose 16 x 16 bytes.
template <class V>
std::array<V, 16> shuffle(const std::array<V, 16>& rows) {
  std::array<V, 16> shuffled;
  for (size_t row = 0; row < 8; ++row) {
    constexpr auto kBytes = std::make_index_sequence<V::kBytes>();
    shuffled[2 * row] = interleave<0>(rows[row], rows[row + 8], kBytes);
    shuffled[2 * row + 1] = interleave<1>(rows[row], rows[row + 8], kBytes);
  }
  return shuffled;
}

template <class V, bool Accumulate>
void transpose_lanes(const uint8_t* from, uint8_t* to) {
  std::array<std::array<V, 16>, 8> halfway;
  for (size_t group = 0; group < 16; ++group) {
    std::array<V, 8> rows;
    for (size_t i = 0; i < 8; ++i) rows[i] = V::load(from + (8 * group + i) * kRowBytes);
    // Chunks of round keys follow one another, and come from far out in the cache.
    for (size_t i = 0; Accumulate && i < 8; ++i) {
      __builtin_prefetch(from + (kRows + 8 * group + i) * kRowBytes, 0, 2);
    }
    swap_bits<1>(rows, 0x5555555555555555);
    swap_bits<2>(rows, 0x3333333333333333);
    swap_bits<4>(rows, 0x0f0f0f0f0f0f0f0f);
    for (size_t i = 0; i < 8; ++i) halfway[i][group] = rows[i];
  }
  for (size_t bit = 0; bit < 8; ++bit) {
    const std::array<V, 16> rows = shuffle(shuffle(shuffle(shuffle(halfway[bit]))));
    for (size_t byte = 0; byte < 16; ++byte) {
      uint8_t* row = to + (8 * byte + bit) * kRowBytes;
      (Accumulate ? rows[byte] ^ V::load(row) : rows[byte]).store(row);
    }
  }
}

}  // namespace

void transpose(Isa isa, const void* from, void* to, bool accumulate) {
  simd::dispatch(isa, [=]<class V>() {
    for (size_t offset = 0; offset < kRowBytes; offset += V::kBytes) {
      const uint8_t* source = static_cast<const uint8_t*>(from) + offset;
      uint8_t* target = static_cast<uint8_t*>(to) + offset;
      accumulate ? transpose_lanes<V, true>(source, target)
                 : transpose_lanes<V, false>(source, target);
    }
  });
}

}  // namespace reprise::circuit
