#include "gmpfhe/bgv/cyclotomic_ntt.h"

#include <numeric>

#include "gmpfhe/bgv/butterflies.h"

namespace reprise::gmpfhe::bgv {
namespace {

std::vector<double> butterfly_constants(const Prime& prime, size_t radix, int64_t root) {
  std::vector<int64_t> constants = {1};
  while (constants.size() < radix) constants.push_back(prime.product(constants.back(), root));
  if (radix == 5) {
    const std::vector<int64_t> w = constants;
    const auto over = [&](int64_t a, int64_t b) { return prime.product(a, prime.inverse(b)); };
    const int64_t outer = over(w[1] - w[4], 2);
    const int64_t inner = over(w[2] - w[3], 2);
    constants = {over(-1, 4), over(w[1] + w[4] - w[2] - w[3], 4), inner, outer - inner,
                 outer + inner};
  }
  std::vector<double> centred;
  centred.reserve(constants.size());
  for (const int64_t constant : constants) centred.push_back(prime.centred(constant));
  return centred;
}

std::vector<CyclotomicNtt::Pass> passes_for(const Prime& prime, size_t size) {
  std::vector<CyclotomicNtt::Pass> passes;
  int64_t root = prime.root_of_unity(static_cast<int64_t>(size));
  while (size > 1) {
    size_t radix = size % 4 == 0 ? 4 : 2;
    while (size % radix != 0) ++radix;
    const auto span = static_cast<int64_t>(size /= radix);
    CyclotomicNtt::Pass pass{
        radix, size, {}, butterfly_constants(prime, radix, prime.power(root, span))};
    for (int64_t j = 0; j < span; ++j) {
      for (int64_t k = 1; k < static_cast<int64_t>(radix); ++k) {
        pass.twiddles.push_back(prime.centred(prime.power(root, j * k)));
      }
    }
    root = prime.power(root, static_cast<int64_t>(radix));
    passes.push_back(std::move(pass));
  }
  return passes;
}

// Runs work(convolver) on every line along an axis, with one line in each lane.
template <class Field, class Work>
void for_each_line(const Field& field, size_t size, size_t stride, Residues limb, Work work) {
  constexpr size_t kWidth = Field::kWidth;
  const Limb scratch(2 * size * kWidth);
  double* const line = scratch.data();
  const Convolver<Field> convolver(field, size, line, line + size * kWidth);
  const size_t lines = limb.size() / size;
  const auto start_of = [&](size_t i) { return &limb[i / stride * stride * size + i % stride]; };
  const auto mirrored = [&](size_t i) { return i == 0 ? 0 : size - i; };
  for (size_t first = 0; first < lines; first += kWidth) {
    const bool are_adjacent = stride % kWidth == 0;
    const size_t lanes = are_adjacent ? 0 : std::min(kWidth, lines - first);
    double* const start = start_of(first);
    if (are_adjacent) {
      for (size_t i = 0; i < size; ++i) convolver.set(i, Field::load(start + i * stride));
    }
    for (size_t lane = 0; lane < lanes; ++lane) {
      const double* from = stride == 1 ? start + lane * size : start_of(first + lane);
      for (size_t i = 0; i < size; ++i) line[i * kWidth + lane] = from[i * stride];
    }
    work(convolver);
    for (size_t i = 0; i < size; ++i) {
      const auto values = field.reduce(convolver.get(i));
      Field::store(are_adjacent ? start + mirrored(i) * stride : line + i * kWidth, values);
    }
    for (size_t lane = 0; lane < lanes; ++lane) {
      double* to = stride == 1 ? start + lane * size : start_of(first + lane);
      to[0] = line[lane];
      for (size_t i = 1; i < size; ++i) to[(size - i) * stride] = line[i * kWidth + lane];
    }
  }
}

}  // namespace

int64_t CyclotomicNtt::order_needed(const Cyclotomic& ring) {
  int64_t order = 2 * ring.m();
  for (const Axis& axis : ring.axes()) {
    if (axis.modulus == axis.prime) order = std::lcm(order, axis.prime - 1);
  }
  return order;
}

CyclotomicNtt::CyclotomicNtt(const Cyclotomic& ring, const Prime& prime)
    : ring_(&ring), prime_(prime) {
  for (const Axis& axis : ring.axes()) tables_.push_back(tables_for(axis));
}

CyclotomicNtt::Tables CyclotomicNtt::tables_for(const Axis& axis) const {
  Tables tables{prime_.root_of_unity(axis.modulus), {}, {}, {}};
  std::vector<int64_t> powers = {1};
  for (int64_t k = 0; k < axis.modulus; ++k) {
    powers.push_back(prime_.product(powers.back(), tables.root));
  }
  // A circulant matrix is known from its first column. Its spectrum takes the DFT's factor.
  const bool is_circulant = axis.modulus == axis.prime;
  const size_t size = axis.size();
  const int64_t scale = is_circulant ? prime_.inverse(static_cast<int64_t>(size)) : 1;
  const int64_t back_scale = prime_.product(scale, prime_.inverse(axis.modulus));
  for (size_t row = 0; row < size; ++row) {
    for (size_t column = 0; column < (is_circulant ? 1 : size); ++column) {
      const int64_t back =
          powers[axis.backward(row, column)] - powers[axis.correction(row, column)];
      tables.forward.push_back(
          prime_.centred(prime_.product(powers[axis.forward(column, row)], scale)));
      tables.backward.push_back(prime_.centred(prime_.product(back, back_scale)));
    }
  }
  if (!is_circulant) return tables;

  tables.passes = passes_for(prime_, size);
  const Modular<OneLane> field(prime_.as_double());
  std::vector<double> spare(size);
  for (std::vector<double>* kernel : {&tables.forward, &tables.backward}) {
    Convolver(field, size, kernel->data(), spare.data()).analyse(tables.passes);
    for (double& entry : *kernel) entry = field.reduce(entry);
  }
  return tables;
}

void CyclotomicNtt::along(size_t axis, size_t stride, bool forward, Residues limb) const {
  const Tables& tables = tables_[axis];
  const double* weights = (forward ? tables.forward : tables.backward).data();
  dispatch_modulo(prime_.isa(), prime_.as_double(), [&](const auto field) {
    for_each_line(field, ring_->axes()[axis].size(), stride, limb, [&](const auto& convolver) {
      if (tables.passes.empty()) return convolver.multiply_by_matrix(weights);
      convolver.convolve(tables.passes, weights);
    });
  });
}

void CyclotomicNtt::to_values(Residues limb) const {
  for (size_t axis = 0; axis < tables_.size(); ++axis) {
    along(axis, ring_->axes()[axis].stride, true, limb.first(ring_->degree()));
  }
}

void CyclotomicNtt::to_coefficients(Residues limb) const {
  for (size_t axis = 0; axis < tables_.size(); ++axis) {
    along(axis, ring_->axes()[axis].stride, false, limb.first(ring_->degree()));
  }
}

void CyclotomicNtt::leading_to_values(Residues limb) const {
  along(0, 1, true, limb.first(ring_->axes()[0].size()));
}

}  // namespace reprise::gmpfhe::bgv
