#include "math/axis_map.h"

#include <algorithm>

#include "math/kernels/convolver.h"

namespace reprise::math {
namespace {

std::vector<double> butterfly_constants(const RealField& prime, size_t radix, int64_t root) {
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

std::vector<AxisMap::Pass> passes_for(const RealField& prime, size_t size) {
  std::vector<AxisMap::Pass> passes;
  int64_t root = prime.root_of_unity(static_cast<int64_t>(size));
  while (size > 1) {
    size_t radix = size % 4 == 0 ? 4 : 2;
    while (size % radix != 0) ++radix;
    const auto span = static_cast<int64_t>(size /= radix);
    AxisMap::Pass pass{radix, size, {}, butterfly_constants(prime, radix, prime.power(root, span))};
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
void for_each_line(const Field& field, size_t size, size_t stride, Reals limb, Work work) {
  constexpr size_t kWidth = Field::kWidth;
  const Limb scratch(2 * size * kWidth);
  double* const line = scratch.data();
  const kernels::Convolver<Field> convolver(field, size, line, line + size * kWidth);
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

AxisMap::AxisMap(const RealField& field, size_t size, std::span<const int64_t> entries,
                 int64_t scale)
    : field_(field), size_(size) {
  for (const int64_t entry : entries)
    weights_.push_back(field.centred(field.product(entry, scale)));
}

AxisMap AxisMap::matrix(const RealField& field, size_t size, std::span<const int64_t> entries) {
  return {field, size, entries, 1};
}

// The spectrum takes the inverse NTT's factor 1 / size.
AxisMap AxisMap::convolution(const RealField& field, std::span<const int64_t> column) {
  const size_t size = column.size();
  AxisMap map(field, size, column, field.inverse(static_cast<int64_t>(size)));
  map.passes_ = passes_for(field, size);
  const kernels::Reals<double> plain(field.as_double());
  std::vector<double> spare(size);
  kernels::Convolver(plain, size, map.weights_.data(), spare.data()).analyse(map.passes_);
  for (double& weight : map.weights_) weight = plain.reduce(weight);
  return map;
}

void AxisMap::apply(Reals array, size_t stride) const {
  kernels::dispatch_modulo(field_.isa(), field_.as_double(), [&](const auto field) {
    for_each_line(field, size_, stride, array, [&](const auto& convolver) {
      if (passes_.empty()) return convolver.multiply_by_matrix(weights_.data());
      convolver.convolve(passes_, weights_.data());
    });
  });
}

}  // namespace reprise::math
