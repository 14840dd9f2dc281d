// A linear map along one axis of an array of residues: a cyclic convolution of any length, or any
// matrix. With these, the NTT of a ring that is no power of two goes an axis at a time.
//
//   out[i] = the sum over j of column[i - j] * in[j],   or of matrix[i][j] * in[j]
//
// The convolution is a mixed-radix cyclic NTT, a product and another NTT, with one line of the
// array in each lane. The same map given as a matrix is its plain twin.
#pragma once

#include <vector>

#include "math/real_field.h"

namespace reprise::math {

class AxisMap {
 public:
  // The length must divide p - 1.
  static AxisMap convolution(const RealField& field, std::span<const int64_t> column);
  // Row after row.
  static AxisMap matrix(const RealField& field, size_t size, std::span<const int64_t> entries);

  // In place. Neighbours along the axis are `stride` apart, and the array has whole lines.
  void apply(Reals array, size_t stride) const;

  struct Pass {
    size_t radix;
    size_t span;                    // between the inputs of a butterfly
    std::vector<double> twiddles;   // radix - 1 for each butterfly of a block
    std::vector<double> constants;  // of the butterfly itself
  };

 private:
  AxisMap(const RealField& field, size_t size, std::span<const int64_t> entries, int64_t scale);

  RealField field_;
  size_t size_;
  std::vector<Pass> passes_;     // none for a matrix
  std::vector<double> weights_;  // the column's spectrum, or the matrix
};

}  // namespace reprise::math
