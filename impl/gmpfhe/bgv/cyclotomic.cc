#include "gmpfhe/bgv/cyclotomic.h"

#include <NTL/ZZ.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/buffer.h"
#include "core/error.h"

namespace reprise::gmpfhe::bgv {
namespace {

Axis make_axis(int64_t prime, int64_t modulus, int64_t m) {
  const int64_t size = modulus - modulus / prime;
  int64_t root = 2;
  while (root % prime == 0 || multiplicative_order(root, modulus) != static_cast<size_t>(size)) {
    ++root;
  }
  Axis axis{prime, modulus, 1, {}, {}, 1};
  for (int64_t i = 0; i < size; ++i) {
    axis.points.push_back(NTL::PowerMod(root, i, modulus));
    axis.exponents.push_back(modulus == prime ? NTL::InvMod(axis.points.back(), modulus)
                                              : modulus / prime + i);
  }
  while (axis.generator % modulus != root) axis.generator += m / modulus;
  return axis;
}

// Each start plus each step, modulo a number that is above them all.
std::vector<uint32_t> all_sums(const std::vector<uint32_t>& starts,
                               const std::vector<uint32_t>& steps, uint32_t modulus) {
  std::vector<uint32_t> sums(starts.size() * steps.size());
  uint32_t* next = sums.data();
  for (const uint32_t start : starts) {
    for (const uint32_t step : steps) *next++ = std::min(start + step, start + step - modulus);
  }
  return sums;
}

// A power of zeta that is not in an axis's basis is minus the sum of those in it that agree with it
// modulo modulus / prime. For each coefficient, this gives the power of x that adds to it by being
// outside the basis on a subset of the axes.
std::vector<uint32_t> powers_of_x(const std::vector<Axis>& axes, int64_t m, size_t subset) {
  std::vector<uint32_t> powers = {0};
  for (const Axis& axis : axes) {
    const int64_t period = (subset & 1) != 0 ? axis.modulus / axis.prime : axis.modulus;
    subset >>= 1;
    const int64_t others = m / axis.modulus;
    const int64_t unit = others * NTL::InvMod(others % axis.modulus, axis.modulus);
    std::vector<uint32_t> steps;
    steps.reserve(axis.size());
    for (const int64_t exponent : axis.exponents) steps.push_back(exponent % period * unit % m);
    powers = all_sums(powers, steps, m);
  }
  return powers;
}

// The plain transform along one axis, over the complex numbers.
void evaluate_along(const Axis& axis, size_t stride, std::vector<double>& real,
                    std::vector<double>& imaginary) {
  std::vector<double> cosines;
  std::vector<double> sines;
  for (int64_t k = 0; k < axis.modulus; ++k) {
    const double turns = static_cast<double>(k) / static_cast<double>(axis.modulus);
    cosines.push_back(std::cos(2 * std::numbers::pi * turns));
    sines.push_back(std::sin(2 * std::numbers::pi * turns));
  }
  std::vector<double> new_real(real.size());
  std::vector<double> new_imaginary(real.size());
  for (size_t i = 0; i < axis.size(); ++i) {
    for (size_t j = 0; j < axis.size(); ++j) {
      const int64_t exponent = axis.forward(j, i);
      const double cosine = cosines[exponent];
      const double sine = sines[exponent];
      for (size_t block = 0; block < real.size(); block += stride * axis.size()) {
        const size_t from = block + j * stride;
        const size_t to = block + i * stride;
        for (size_t k = 0; k < stride; ++k) {
          new_real[to + k] += cosine * real[from + k] - sine * imaginary[from + k];
          new_imaginary[to + k] += sine * real[from + k] + cosine * imaginary[from + k];
        }
      }
    }
  }
  real = std::move(new_real);
  imaginary = std::move(new_imaginary);
}

}  // namespace

size_t multiplicative_order(int64_t unit, int64_t modulus) {
  size_t order = 1;
  for (int64_t power = unit % modulus; power != 1; power = power * unit % modulus) ++order;
  return order;
}

Cyclotomic::Cyclotomic(int64_t m) : m_(m) {
  if (m < 3 || m > kLargestIndex || m % 2 == 0) {
    fail(Fault::kUsage, "m must be odd and from 3 to {}, not {}", kLargestIndex, m);
  }
  order_of_two_ = multiplicative_order(2, m);
  for (int64_t prime = 3, rest = m; rest > 1; prime += 2) {
    int64_t modulus = 1;
    for (; rest % prime == 0; rest /= prime) modulus *= prime;
    if (modulus > kLargestFactor) {
      fail(Fault::kUsage, "m = {} has the factor {}, and no prime power in it may be above {}", m,
           modulus, kLargestFactor);
    }
    if (modulus > 1) axes_.push_back(make_axis(prime, modulus, m));
  }
  const auto leading = std::max_element(axes_.begin(), axes_.end(), [](auto& a, auto& b) {
    return std::pair(multiplicative_order(2, a.modulus), a.modulus) <
           std::pair(multiplicative_order(2, b.modulus), b.modulus);
  });
  std::rotate(axes_.begin(), leading, leading + 1);
  for (size_t i = axes_.size(); i-- > 0;) {
    axes_[i].stride = degree_;
    degree_ *= axes_[i].size();
  }
  while (powers_.size() < size_t{1} << axes_.size()) {
    powers_.push_back(powers_of_x(axes_, m, powers_.size()));
  }
}

Automorphism Cyclotomic::power(Automorphism a, int64_t exponent) const {
  return NTL::PowerMod(exponent < 0 ? NTL::InvMod(a, m_) : a, std::abs(exponent), m_);
}

std::vector<uint32_t> Cyclotomic::sources(Automorphism automorphism) const {
  if (automorphism < 1 || std::gcd(automorphism, m_) != 1) {
    fail(Fault::kUsage, "x -> x^{} is no automorphism for m = {}", automorphism, m_);
  }
  std::vector<uint32_t> sources = {0};
  for (const Axis& axis : axes_) {
    const size_t shift =
        std::find(axis.points.begin(), axis.points.end(), automorphism % axis.modulus) -
        axis.points.begin();
    std::vector<uint32_t> offsets;
    offsets.reserve(axis.size());
    for (size_t i = 0; i < axis.size(); ++i) {
      offsets.push_back((i + shift) % axis.size() * axis.stride);
    }
    sources = all_sums(sources, offsets, degree_);
  }
  return sources;
}

void Cyclotomic::from_power_basis(std::span<const int64_t> in, std::span<int64_t> out) const {
  const Buffer<int64_t> padded(m_);
  std::copy(in.begin(), in.end(), padded.begin());
  std::fill(out.begin(), out.end(), 0);
  for (size_t subset = 0; subset < powers_.size(); ++subset) {
    const int64_t sign = std::popcount(subset) % 2 == 0 ? 1 : -1;
    for (size_t i = 0; i < degree_; ++i) out[i] += sign * padded[powers_[subset][i]];
  }
}

double Cyclotomic::canonical_norm(std::span<const double> coefficients) const {
  std::vector<double> real(coefficients.begin(), coefficients.end());
  std::vector<double> imaginary(real.size());
  if (real.size() == degree_) {
    for (const Axis& axis : axes_) evaluate_along(axis, axis.stride, real, imaginary);
  } else {
    evaluate_along(axes_[0], 1, real, imaginary);
  }
  double square = 0;
  for (size_t i = 0; i < real.size(); ++i) {
    square = std::max(square, real[i] * real[i] + imaginary[i] * imaginary[i]);
  }
  return std::sqrt(square);
}

}  // namespace reprise::gmpfhe::bgv
