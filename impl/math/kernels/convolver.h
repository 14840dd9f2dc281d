// A cyclic convolution of any length, on as many lines at once as there are lanes.
#pragma once

#include <array>

#include "math/axis_map.h"
#include "math/kernels/reals.h"

namespace reprise::math::kernels {

template <class Field>
class Convolver {
 public:
  using Values = typename Field::Values;
  using Pass = AxisMap::Pass;

  // `line` and `spare` each have room for `size` vectors.
  Convolver(const Field& field, size_t size, double* line, double* spare)
      : field_(field), size_(size), line_(line), spare_(spare) {}

  // The DFT, into digit-reversed order.
  void analyse(const std::vector<Pass>& passes) const {
    for (const Pass& pass : passes) run<true>(pass);
  }

  // The second DFT is the transpose of the first, so entry i of the result lands at -i.
  void convolve(const std::vector<Pass>& passes, const double* spectrum) const {
    analyse(passes);
    for (size_t i = 0; i < size_; ++i) set(i, field_.scale(get(i), spectrum[i]));
    for (size_t i = passes.size(); i-- > 0;) run<false>(passes[i]);
  }

  // Leaves its result in the same order as convolve().
  void multiply_by_matrix(const double* matrix) const {
    for (size_t i = 0; i < size_; ++i) Field::store(spare_ + i * Field::kWidth, get(i));
    for (size_t i = 0; i < size_; ++i) {
      set((size_ - i) % size_, dot(size_, [&](size_t j) { return matrix[i * size_ + j]; }));
    }
  }

  Values get(size_t i) const { return Field::load(line_ + i * Field::kWidth); }
  void set(size_t i, Values values) const { Field::store(line_ + i * Field::kWidth, values); }

 private:
  template <bool Splitting>
  void run(const Pass& pass) const {
    switch (pass.radix) {
      case 2: return run<Splitting, 2>(pass);
      case 3: return run<Splitting, 3>(pass);
      case 4: return run<Splitting, 4>(pass);
      case 5: return run<Splitting, 5>(pass);
      default: return run_any_radix(pass, Splitting);
    }
  }

  // Twiddles keep the values small, and a reduction stands in for a twiddle of 1. The innermost
  // pass has neither, since the spectrum is multiplied in next to it.
  template <bool Splitting, size_t Radix>
  void run(const Pass& pass) const {
    const size_t span = pass.span;
    const double* constants = pass.constants.data();
    for (size_t j = 0; j < span; ++j) {
      const double* twiddles = &pass.twiddles[j * (Radix - 1)];
      const auto twiddle = [&](std::array<Values, Radix>& x) {
        if (span == 1) return;
        x[0] = field_.reduce(x[0]);
#pragma GCC unroll 4
        for (size_t k = 1; k < Radix; ++k) {
          x[k] = j == 0 ? field_.reduce(x[k]) : field_.scale(x[k], twiddles[k - 1]);
        }
      };
      for (size_t first = j; first < size_; first += Radix * span) {
        std::array<Values, Radix> x;
#pragma GCC unroll 5
        for (size_t k = 0; k < Radix; ++k) x[k] = get(first + k * span);
        if constexpr (!Splitting) twiddle(x);
        butterfly(x, constants);
        if constexpr (Splitting) twiddle(x);
#pragma GCC unroll 5
        for (size_t k = 0; k < Radix; ++k) set(first + k * span, x[k]);
      }
    }
  }

  void butterfly(std::array<Values, 2>& x, const double* /*constants*/) const {
    x = {x[0] + x[1], x[0] - x[1]};
  }

  void butterfly(std::array<Values, 3>& x, const double* roots) const {
    const Values turned = field_.scale(x[1] - x[2], roots[1]);
    x = {x[0] + x[1] + x[2], x[0] - x[2] + turned, x[0] - x[1] - turned};
  }

  void butterfly(std::array<Values, 4>& x, const double* roots) const {
    const Values even = x[0] + x[2];
    const Values odd = x[1] + x[3];
    const Values difference = x[0] - x[2];
    const Values turned = field_.scale(x[1] - x[3], roots[1]);
    x = {even + odd, difference + turned, even - odd, difference - turned};
  }

  // Winograd's, with five products.
  void butterfly(std::array<Values, 5>& x, const double* constants) const {
    const Values outer_sum = x[1] + x[4];
    const Values inner_sum = x[2] + x[3];
    const Values outer_difference = x[1] - x[4];
    const Values inner_difference = x[2] - x[3];
    const Values middle = x[0] + field_.scale(outer_sum + inner_sum, constants[0]);
    const Values spread = field_.scale(outer_sum - inner_sum, constants[1]);
    const Values common = field_.scale(outer_difference + inner_difference, constants[2]);
    const Values outer = common + field_.scale(outer_difference, constants[3]);
    const Values inner = common - field_.scale(inner_difference, constants[4]);
    x = {x[0] + outer_sum + inner_sum, middle + spread + outer, middle - spread + inner,
         middle - spread - inner, middle + spread - outer};
  }

  void run_any_radix(const Pass& pass, bool splitting) const {
    const size_t radix = pass.radix;
    for (size_t j = 0; j < pass.span; ++j) {
      const auto twiddled = [&](Values x, size_t k, bool now) {
        return now && k > 0 ? field_.scale(x, pass.twiddles[j * (radix - 1) + k - 1]) : x;
      };
      for (size_t first = j; first < size_; first += radix * pass.span) {
        for (size_t k = 0; k < radix; ++k) {
          Field::store(spare_ + k * Field::kWidth,
                       twiddled(get(first + k * pass.span), k, !splitting));
        }
        for (size_t k = 0; k < radix; ++k) {
          const Values sum = dot(radix, [&](size_t i) { return pass.constants[i * k % radix]; });
          set(first + k * pass.span, twiddled(sum, k, splitting));
        }
      }
    }
  }

  // The sum of spare[i] * weight(i).
  template <class Weight>
  Values dot(size_t count, Weight weight) const {
    Values sum = Field::repeat(0);
    for (size_t i = 0; i < count; ++i) {
      sum = field_.reduce(sum + field_.scale(Field::load(spare_ + i * Field::kWidth), weight(i)));
    }
    return sum;
  }

  Field field_;
  size_t size_;
  double* line_;
  double* spare_;
};

}  // namespace reprise::math::kernels
