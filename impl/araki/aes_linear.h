// The linear steps of AES-128 (FIPS 197), on wires of any type. Byte 4c + r is row r of column c.
//
// They are linear, so a server applies them to each half of its share, with no message.
#pragma once

#include "araki/tower_field.h"

namespace reprise::araki {

constexpr size_t kAesRounds = 10;
constexpr size_t kStateBytes = 16;
constexpr size_t kWordBytes = 4;

// The byte that ShiftRows moves to this place.
constexpr size_t shifted_source(size_t byte) { return (byte + 4 * (byte % 4)) % kStateBytes; }

// The byte of a round key that goes through the S-box for this row of the next key.
constexpr size_t rotated_key_byte(size_t row) { return 12 + (row + 1) % kWordBytes; }

constexpr uint8_t round_constant(size_t round) {
  uint8_t constant = 1;
  while (--round > 0) constant = tower::times(constant, 2);
  return constant;
}

template <class W>
Wires<W, 8> times_two(const Wires<W, 8>& b) {
  return {b[7], b[0] ^ b[7], b[1], b[2] ^ b[7], b[3] ^ b[7], b[4], b[5], b[6]};
}

template <class W>
using Column = std::array<Wires<W, 8>, kWordBytes>;

template <class W>
Column<W> mix_column(const Column<W>& column) {
  const auto pairs = make_wires<4>([&](size_t row) { return column[row] ^ column[(row + 1) % 4]; });
  return make_wires<4>([&](size_t row) {
    return times_two(pairs[row]) ^ column[(row + 1) % 4] ^ pairs[(row + 2) % 4];
  });
}

}  // namespace reprise::araki
