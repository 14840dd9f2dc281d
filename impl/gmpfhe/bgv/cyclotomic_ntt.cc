#include "gmpfhe/bgv/cyclotomic_ntt.h"

#include <numeric>

namespace reprise::gmpfhe::bgv {

int64_t CyclotomicNtt::order_needed(const Cyclotomic& ring) {
  int64_t order = 2 * ring.m();
  for (const Axis& axis : ring.axes()) {
    if (axis.modulus == axis.prime) order = std::lcm(order, axis.prime - 1);
  }
  return order;
}

CyclotomicNtt::CyclotomicNtt(const Cyclotomic& ring, const Prime& prime) : ring_(&ring) {
  for (const Axis& axis : ring.axes()) tables_.push_back(tables_for(axis, prime));
}

// The weights are those that Axis states. A circulant matrix is known from its first column.
CyclotomicNtt::Tables CyclotomicNtt::tables_for(const Axis& axis, const Prime& prime) {
  const int64_t zeta = prime.root_of_unity(axis.modulus);
  std::vector<int64_t> powers = {1};
  for (int64_t k = 0; k < axis.modulus; ++k) powers.push_back(prime.product(powers.back(), zeta));

  const bool is_circulant = axis.modulus == axis.prime;
  const int64_t scale = prime.inverse(axis.modulus);
  std::vector<int64_t> forward;
  std::vector<int64_t> backward;
  for (size_t row = 0; row < axis.size(); ++row) {
    for (size_t column = 0; column < (is_circulant ? 1 : axis.size()); ++column) {
      forward.push_back(powers[axis.forward(column, row)]);
      backward.push_back(prime.product(
          powers[axis.backward(row, column)] - powers[axis.correction(row, column)], scale));
    }
  }
  const auto map_of = [&](std::span<const int64_t> weights) {
    return is_circulant ? math::AxisMap::convolution(prime, weights)
                        : math::AxisMap::matrix(prime, axis.size(), weights);
  };
  return {zeta, map_of(forward), map_of(backward)};
}

void CyclotomicNtt::to_values(Residues limb) const {
  for (size_t axis = 0; axis < tables_.size(); ++axis) {
    tables_[axis].forward.apply(limb.first(ring_->degree()), ring_->axes()[axis].stride);
  }
}

void CyclotomicNtt::to_coefficients(Residues limb) const {
  for (size_t axis = 0; axis < tables_.size(); ++axis) {
    tables_[axis].backward.apply(limb.first(ring_->degree()), ring_->axes()[axis].stride);
  }
}

void CyclotomicNtt::leading_to_values(Residues limb) const {
  tables_[0].forward.apply(limb.first(ring_->axes()[0].size()), 1);
}

}  // namespace reprise::gmpfhe::bgv
