// The NTT of a cyclotomic ring modulo one prime: between coefficients and values, an axis at a
// time.
//
// A prime's axis takes Rader's cyclic convolution, and a higher power's a plain matrix. Both
// directions are linear, so they work alike on shares.
#pragma once

#include "gmpfhe/bgv/cyclotomic.h"
#include "math/axis_map.h"

namespace reprise::gmpfhe::bgv {

using Prime = math::RealField;
using Residues = math::Reals;
using ConstResidues = math::ConstReals;
using math::Limb;
using math::make_limb;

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

 private:
  struct Tables {
    int64_t root;
    math::AxisMap forward;
    math::AxisMap backward;
  };

  static Tables tables_for(const Axis& axis, const Prime& prime);

  const Cyclotomic* ring_;
  std::vector<Tables> tables_;
};

}  // namespace reprise::gmpfhe::bgv
