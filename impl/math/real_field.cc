#include "math/real_field.h"

#include <vector>

#include "core/bytes.h"
#include "math/kernels/reals.h"

namespace reprise::math {
namespace {

// A sum takes this many products before it must be reduced.
constexpr size_t kLazyTerms = 7;

// out[i] = the sum of term(modular, k, i) over k.
template <class Term>
void sum_terms(const RealField& prime, size_t terms, Reals out, Term term) {
  kernels::dispatch_modulo(prime.isa(), prime.as_double(), [&](const auto modular) {
    for (size_t i = 0; i < out.size(); i += modular.kWidth) {
      auto sum = modular.repeat(0);
      for (size_t k = 0; k < terms;) {
        for (const size_t end = std::min(terms, k + kLazyTerms); k < end; ++k) {
          sum += term(modular, k, i);
        }
        sum = modular.reduce(sum);
      }
      modular.store(&out[i], sum);
    }
  });
}

}  // namespace

Limb make_limb(size_t size) {
  return Limb(divide_up(size, kernels::kMostReals) * kernels::kMostReals);
}

int64_t RealField::product(int64_t a, int64_t b) const {
  return static_cast<int64_t>(modulus_.multiply(reduce(a), reduce(b)));
}

int64_t RealField::power(int64_t a, int64_t exponent) const {
  return static_cast<int64_t>(modulus_.power(reduce(a), exponent));
}

double RealField::centred(int64_t a) const { return from_word(reduce(a)); }

double RealField::from_word(uint64_t word) const {
  const auto value = static_cast<int64_t>(word);
  return static_cast<double>(value - (value_ & (value_ / 2 - value) >> 63));
}

uint64_t RealField::to_word(double residue) const {
  const auto value = static_cast<int64_t>(residue);
  return value + (value_ & value >> 63);
}

void RealField::sum(std::span<const Scaled> terms, Reals out) const {
  std::vector<double> factors;
  for (const Scaled& term : terms) factors.push_back(centred(term.factor));
  sum_terms(*this, terms.size(), out, [&](const auto& modular, size_t k, size_t i) {
    return modular.scale(modular.load(terms[k].residues + i), factors[k]);
  });
}

void RealField::sum(std::span<const Product> terms, Reals out) const {
  sum_terms(*this, terms.size(), out, [&](const auto& modular, size_t k, size_t i) {
    return modular.multiply(modular.load(terms[k].left + i), modular.load(terms[k].right + i));
  });
}

void RealField::add_product(ConstReals in, ConstReals factors, size_t run, Reals out) const {
  const auto add_one = [&](const auto& modular, size_t i, auto factor) {
    const auto product = modular.multiply(modular.load(&in[i]), factor);
    modular.store(&out[i], modular.reduce(modular.load(&out[i]) + product));
  };
  if (run == 1) {
    return kernels::dispatch_modulo(isa_, as_double(), [&](const auto modular) {
      for (size_t i = 0; i < out.size(); i += modular.kWidth) {
        add_one(modular, i, modular.load(&factors[i]));
      }
    });
  }
  kernels::dispatch_modulo(
      run % kernels::kMostReals == 0 ? isa_ : Isa::kPortable, as_double(), [&](const auto modular) {
        for (size_t row = 0; row < out.size() / run && row < factors.size(); ++row) {
          const auto factor = modular.repeat(factors[row]);
          for (size_t i = 0; i < run; i += modular.kWidth) {
            add_one(modular, row * run + i, factor);
          }
        }
      });
}

void RealField::round_fractions(std::span<const Scaled> terms, Reals out) const {
  std::vector<double> inverses;
  for (const Scaled& term : terms) inverses.push_back(1 / static_cast<double>(term.factor));
  kernels::dispatch_modulo(isa_, as_double(), [&](const auto modular) {
    for (size_t i = 0; i < out.size(); i += modular.kWidth) {
      auto sum = modular.repeat(0);
      for (size_t k = 0; k < terms.size(); ++k) {
        sum = simd::fused(modular.load(terms[k].residues + i), modular.repeat(inverses[k]), sum);
      }
      modular.store(&out[i], modular.rounded_product(sum, modular.repeat(1)));
    }
  });
}

}  // namespace reprise::math
