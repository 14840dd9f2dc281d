#include "gmpfhe/mpc/shares.h"

#include <algorithm>
#include <array>

namespace reprise::gmpfhe {
namespace {

using Square = std::array<uint64_t, 64>;

void transpose(Square& rows) {
  uint64_t low_bits = 0xffffffff;
  for (size_t distance = 32; distance > 0; distance /= 2, low_bits ^= low_bits << distance) {
    for (size_t first = 0; first < 64; first += 2 * distance) {
      for (size_t row = first; row < first + distance; ++row) {
        const uint64_t difference = ((rows[row] >> distance) ^ rows[row + distance]) & low_bits;
        rows[row] ^= difference << distance;
        rows[row + distance] ^= difference;
      }
    }
  }
}

}  // namespace

Number to_wires(std::span<const uint64_t> values, size_t width) {
  Number wires(width, Bits(words_for(values.size())));
  for (size_t first = 0; first < values.size(); first += 64) {
    Square rows{};
    std::copy_n(&values[first], std::min<size_t>(64, values.size() - first), rows.begin());
    transpose(rows);
    for (size_t bit = 0; bit < width; ++bit) wires[bit].words[first / 64] = rows[bit];
  }
  return wires;
}

Secrets<uint64_t> from_wires(std::span<const Bits> wires) {
  Secrets<uint64_t> values(64 * wires.front().size());
  for (size_t first = 0; first < values.size(); first += 64) {
    Square rows{};
    for (size_t bit = 0; bit < wires.size(); ++bit) rows[bit] = wires[bit].words[first / 64];
    transpose(rows);
    std::copy(rows.begin(), rows.end(), &values[first]);
  }
  return values;
}

std::vector<size_t> PartyRange::without(size_t id) const {
  std::vector<size_t> others;
  for (size_t other = first; other < end; ++other) {
    if (other != id) others.push_back(other);
  }
  return others;
}

}  // namespace reprise::gmpfhe
