// The NTT of a cyclotomic ring modulo one prime: between coefficients and values, an axis at a
// time.
//
// A prime's axis takes Rader's cyclic convolution, and a higher power's a plain matrix. Both
// directions are linear, so they work alike on shares.
#pragma once

#include <vector>

#include "gmpfhe/bgv/cyclotomic.h"
#include "gmpfhe/bgv/prime.h"

namespace reprise::gmpfhe::bgv {

class CyclotomicNtt {
 public:
  // The prime must be 1 modulo this.
  static int64_t order_needed(const Cyclotomic& ring);

  // Keeps a reference to the ring.
  CyclotomicNtt(const Cyclotomic& ring, const Prime& prime);

  void to_values(Residues limb) const;
  void to_coefficients(Residues limb) const;
  // For an element of the leading subring. Its value i is that of all of row i in the whole ring.
  void leading_to_values(Residues limb) const;

  // The zeta of an axis.
  int64_t root(size_t axis) const { return tables_[axis].root; }

  struct Pass {
    size_t radix;
    size_t span;                    // between the inputs of a butterfly
    std::vector<double> twiddles;   // radix - 1 for each butterfly of a block
    std::vector<double> constants;  // of the butterfly itself
  };

 private:
  struct Tables {
    int64_t root;
    std::vector<Pass> passes;     // none for a matrix
    std::vector<double> forward;  // the kernel's spectrum, or the matrix
    std::vector<double> backward;
  };

  Tables tables_for(const Axis& axis) const;
  void along(size_t axis, size_t stride, bool forward, Residues limb) const;

  const Cyclotomic* ring_;
  Prime prime_;
  std::vector<Tables> tables_;
};

}  // namespace reprise::gmpfhe::bgv
