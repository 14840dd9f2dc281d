#include "hss/apps/sketch.h"

#include <algorithm>

#include "math/word_field.h"

namespace reprise::hss {
namespace {

using Elements = std::vector<uint64_t>;

constexpr size_t kPieceBytes = 7;

// Two more than locating the records takes, to notice that there are too many.
size_t syndromes_for(size_t capacity) { return 2 * capacity + 2; }

const math::WordField& field() {
  static const math::WordField instance(Sketch::kPrime);
  return instance;
}

uint64_t inner_product(const Elements& a, const Elements& longer) {
  uint64_t sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum = field().add(sum, field().multiply(a[i], longer[i]));
  return sum;
}

// Berlekamp and Massey: the monic polynomial whose roots are the selected points, highest term
// first.
Elements locator_of(const Elements& syndromes) {
  const math::WordField& f = field();
  Elements current(syndromes.size() + 1);
  current[0] = f.from_integer(1);
  Elements earlier = current;
  uint64_t earlier_miss = current[0];
  size_t degree = 0;
  for (size_t n = 0, gap = 1; n < syndromes.size(); ++n, ++gap) {
    uint64_t miss = 0;
    for (size_t i = 0; i <= degree; ++i)
      miss = f.add(miss, f.multiply(current[i], syndromes[n - i]));
    if (miss == 0) continue;
    const Elements before = current;
    const uint64_t factor = f.multiply(miss, f.inverse(earlier_miss));
    for (size_t i = gap; i < current.size(); ++i) {
      current[i] = f.subtract(current[i], f.multiply(factor, earlier[i - gap]));
    }
    if (2 * degree > n) continue;
    degree = n + 1 - degree;
    earlier = before;
    earlier_miss = miss;
    gap = 0;
  }
  current.resize(degree + 1);
  return current;
}

// The quotient by X - root, lowest term first, or nothing if there is a remainder.
std::optional<Elements> without_root(const Elements& polynomial, uint64_t root) {
  Elements quotient;
  uint64_t carry = 0;
  for (const uint64_t term : polynomial) {
    carry = field().add(field().multiply(carry, root), term);
    quotient.push_back(carry);
  }
  if (carry != 0) return std::nullopt;
  return Elements(quotient.rbegin() + 1, quotient.rend());
}

}  // namespace

Sketch::Sketch(size_t capacity, size_t record_bytes)
    : capacity_(capacity),
      record_bytes_(record_bytes),
      rows_(1 + divide_up(record_bytes, kPieceBytes), Elements(capacity)) {
  rows_[0].resize(syndromes_for(capacity));
}

size_t Sketch::bytes(size_t capacity, size_t record_bytes) {
  return 8 * (syndromes_for(capacity) + capacity * divide_up(record_bytes, kPieceBytes));
}

void Sketch::add(size_t position, uint64_t weight, Bytes record) {
  const math::WordField& f = field();
  const uint64_t point = f.from_integer(position + 1);
  for (size_t row = 0; row < rows_.size(); ++row) {
    uint64_t term = f.from_integer(weight);
    if (row > 0) {
      const Bytes rest = record.subspan((row - 1) * kPieceBytes);
      uint64_t piece = 0;
      std::memcpy(&piece, rest.data(), std::min(rest.size(), kPieceBytes));
      term = f.multiply(term, f.from_integer(piece));
    }
    for (uint64_t& sum : rows_[row]) {
      sum = f.add(sum, term);
      term = f.multiply(term, point);
    }
  }
}

void Sketch::put(BinaryWriter& out) const {
  for (const Elements& row : rows_) out.put_bytes(bytes_of(row));
}

void Sketch::add_from(BinaryReader& in) {
  for (Elements& row : rows_) {
    for (uint64_t& sum : row) {
      const auto term = in.take<uint64_t>();
      if (term >= kPrime) fail(Fault::kUsage, "{} has a number outside the field", in.source());
      sum = field().add(sum, term);
    }
  }
}

std::optional<Sketch::Records> Sketch::recover(size_t size) const {
  const math::WordField& f = field();
  const Elements locator = locator_of(rows_[0]);
  const size_t selected = locator.size() - 1;
  if (selected > capacity_) return std::nullopt;

  Records records;
  for (size_t position = 0; position < size && records.size() < selected; ++position) {
    // This polynomial vanishes at every other selected point, so it isolates one record.
    const std::optional<Elements> others = without_root(locator, f.from_integer(position + 1));
    if (!others) continue;
    const uint64_t scale = f.inverse(inner_product(*others, rows_[0]));
    std::vector<uint8_t>& record = records[position];
    for (size_t row = 1; row < rows_.size(); ++row) {
      const uint64_t piece = f.to_integer(f.multiply(scale, inner_product(*others, rows_[row])));
      for (size_t i = 0; i < kPieceBytes; ++i) record.push_back(piece >> 8 * i & 0xff);
    }
    record.resize(record_bytes_);
  }
  if (records.size() != selected) return std::nullopt;
  return records;
}

}  // namespace reprise::hss
