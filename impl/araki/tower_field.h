// GF(2^8) as a tower of quadratic extensions, each in a normal basis, on wires of any type W that
// has ^. A product costs 3 ANDs in GF(4) and 9 in GF(16), by Karatsuba's trick at each level.
//
// The linear maps are derived at compile time from the three basis elements below.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace reprise::araki {

template <class W, size_t N>
using Wires = std::array<W, N>;

template <size_t N, class Make>
constexpr auto make_wires(Make make) {
  return [&]<size_t... I>(std::index_sequence<I...>) {
    return std::array{make(I)...};
  }(std::make_index_sequence<N>());
}

template <class W, size_t N>
Wires<W, N> operator^(const Wires<W, N>& a, const Wires<W, N>& b) {
  return make_wires<N>([&](size_t i) -> W { return a[i] ^ b[i]; });
}

template <size_t First, size_t Count, class W, size_t N>
Wires<W, Count> part(const Wires<W, N>& wires) {
  return make_wires<Count>([&](size_t i) { return wires[First + i]; });
}

template <class W, size_t N, size_t M>
Wires<W, N + M> join(const Wires<W, N>& a, const Wires<W, M>& b) {
  return make_wires<N + M>([&](size_t i) { return i < N ? a[i] : b[i - N]; });
}

namespace tower {

// In the field of AES.
constexpr uint8_t times(uint8_t a, uint8_t b) {
  unsigned product = 0;
  for (int bit = 7; bit >= 0; --bit) {
    product = (product << 1) ^ (product >> 7) * 0x11b ^ (b >> bit & 1U) * a;
  }
  return static_cast<uint8_t>(product);
}

// Each has trace 1, so its conjugate is itself plus 1. Of the eight towers with z^5 = w, these give
// the sparsest matrices.
constexpr uint8_t kW = 0xbc;  // GF(4) over GF(2)
constexpr uint8_t kZ = 0x5c;  // GF(16) over GF(4)
constexpr uint8_t kY = 0xfe;  // GF(256) over GF(16)

// The element whose first `bits` tower coordinates these are.
constexpr uint8_t element(unsigned coordinates, size_t bits) {
  uint8_t sum = 0;
  for (unsigned i = 0; i < bits; ++i) {
    const uint8_t in_gf16 = times(kW ^ (i & 1), kZ ^ (i >> 1 & 1));
    if ((coordinates >> i & 1) != 0) sum ^= bits == 4 ? in_gf16 : times(in_gf16, kY ^ (i >> 2));
  }
  return sum;
}

constexpr unsigned coordinates_of(uint8_t value, size_t bits) {
  unsigned coordinates = 0;
  while (element(coordinates, bits) != value) ++coordinates;
  return coordinates;
}

// Row i says which inputs are summed into output i.
template <size_t N>
constexpr std::array<unsigned, N> matrix_of(unsigned (*linear_map)(unsigned)) {
  std::array<unsigned, N> rows{};
  for (size_t column = 0; column < N; ++column) {
    const unsigned image = linear_map(1U << column);
    for (size_t row = 0; row < N; ++row) rows[row] |= (image >> row & 1) << column;
  }
  return rows;
}

template <unsigned Row, class W, size_t N>
W sum_of(const Wires<W, N>& wires) {
  constexpr unsigned kLast = std::bit_width(Row) - 1;
  if constexpr (std::has_single_bit(Row)) {
    return wires[kLast];
  } else {
    return sum_of<Row ^ (1U << kLast)>(wires) ^ wires[kLast];
  }
}

template <const auto& Matrix, class W, size_t N>
Wires<W, N> apply(const Wires<W, N>& wires) {
  return [&]<size_t... I>(std::index_sequence<I...>) {
    return Wires<W, N>{sum_of<Matrix[I]>(wires)...};
  }(std::make_index_sequence<N>());
}

// The nine operands that one factor gives to a product in GF(16).
template <class W>
Wires<W, 9> spread(const Wires<W, 4>& a) {
  const W sum_0 = a[0] ^ a[2];
  const W sum_1 = a[1] ^ a[3];
  return {a[0], a[1], a[0] ^ a[1], a[2], a[3], a[2] ^ a[3], sum_0, sum_1, sum_0 ^ sum_1};
}

// The product in GF(16), from the nine ANDs of its factors' operands.
template <class W>
Wires<W, 4> gather(const Wires<W, 9>& p) {
  // The third product in GF(4), times z's norm w, goes into both halves.
  const W shared_0 = p[7] ^ p[8];
  const W shared_1 = p[6] ^ p[7];
  return {p[0] ^ p[2] ^ shared_0, p[1] ^ p[2] ^ shared_1, p[3] ^ p[5] ^ shared_0,
          p[4] ^ p[5] ^ shared_1};
}

}  // namespace tower
}  // namespace reprise::araki
