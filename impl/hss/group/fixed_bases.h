// Fixed-base exponentiation (Section 6) of many rows with the same exponents, a row in each lane.
//
// Row i gives the product over j of bases[j][i] ^ exponents[j]. For each window of R exponent bits,
// a table holds all 2^R - 1 powers.
#pragma once

#include "core/buffer.h"
#include "hss/group/group.h"
#include "math/wide_products.h"

namespace reprise::hss {

class FixedBases {
 public:
  struct Column {
    Integers bases;  // one for each row
    size_t exponent_bits;
  };

  FixedBases(const Group& group, const std::vector<Column>& columns, size_t window, Isa isa);

  // How many powers a row stores for one column.
  static size_t entries(size_t exponent_bits, size_t window);
  size_t bytes() const;
  size_t rows() const { return rows_; }

  // One exponent for each column, from 0 to below 2^exponent_bits.
  Integers powers(std::span<const Integer> exponents) const;

 private:
  // The rows that share the lanes of a kernel.
  struct Strip {
    math::ProductKernel kernel;
    size_t rows;
    Buffer<uint64_t> blocks;
  };

  void fill(Strip& strip, const std::vector<Column>& columns, size_t first_row) const;
  std::vector<size_t> entries_for(std::span<const Integer> exponents) const;

  const Group* group_;
  size_t rows_;
  size_t window_;
  std::vector<size_t> exponent_bits_;
  std::vector<Strip> strips_;
};

}  // namespace reprise::hss
