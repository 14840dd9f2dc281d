#include "ot/columns.h"

#include "circuit/transpose_kernel.h"
#include "simd/vector.h"

namespace reprise::ot {

void xor_into(Isa isa, Bytes from, uint8_t* to) {
  simd::dispatch(isa, [=]<class V>() {
    for (size_t at = 0; at < from.size(); at += V::kBytes) {
      (V::load(&from[at]) ^ V::load(to + at)).store(to + at);
    }
  });
}

void place_column(Isa isa, size_t bit, Bytes column, const uint8_t* other, uint64_t mask,
                  uint8_t* groups) {
  constexpr size_t kRowBits = 128;
  constexpr size_t kGroupBytes = kRowGroup / 8;
  simd::dispatch(isa, [=]<class V>() {
    for (size_t at = 0; at < column.size(); at += V::kBytes) {
      const V sum = V::load(&column[at]).words ^ (V::load(other + at).words & mask);
      sum.store(groups + (at / kGroupBytes * kRowBits + bit) * kGroupBytes + at % kGroupBytes);
    }
  });
}

void transpose_groups(Isa isa, const uint8_t* groups, std::span<Label> rows) {
  for (size_t first = 0; first < rows.size(); first += kRowGroup) {
    circuit::transpose(isa, groups + first * sizeof(Label), &rows[first], false);
  }
}

}  // namespace reprise::ot
