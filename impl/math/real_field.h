// Arithmetic modulo a prime below 2^48 on limbs: vectors of residues, held in doubles. It suits the
// long sums of products of an RNS base conversion, which it reduces once in seven terms.
//
// Limbs go in and come out reduced: at most half the prime, give or take one. Their size is padded
// with zeros to a multiple of eight. Modulus is the plain twin.
#pragma once

#include <cstdint>
#include <span>

#include "core/buffer.h"
#include "core/isa.h"
#include "math/modulus.h"

namespace reprise::math {

using Limb = Buffer<double>;
using Reals = std::span<double>;
using ConstReals = std::span<const double>;

Limb make_limb(size_t size);

class RealField {
 public:
  static constexpr int kMostBits = 48;

  RealField(int64_t value, Isa isa) : value_(value), modulus_(value), isa_(isa) {}

  int64_t value() const { return value_; }
  double as_double() const { return static_cast<double>(value_); }
  Isa isa() const { return isa_; }

  // On public numbers of either sign. Results are from 0 to below the prime.
  int64_t reduce(int64_t a) const { return static_cast<int64_t>(modulus_.from_signed(a)); }
  int64_t product(int64_t a, int64_t b) const;
  int64_t power(int64_t a, int64_t exponent) const;  // to an exponent from 0
  int64_t inverse(int64_t a) const { return power(a, value_ - 2); }
  int64_t root_of_unity(int64_t order) const {
    return static_cast<int64_t>(modulus_.root_of_unity(order));
  }
  double centred(int64_t a) const;

  // Between a residue and a word below the prime, without a branch.
  double from_word(uint64_t word) const;
  uint64_t to_word(double residue) const;

  struct Scaled {
    const double* residues;  // of this prime or any other
    int64_t factor;
  };
  struct Product {
    const double* left;
    const double* right;
  };
  // `out` may be one of the inputs.
  void sum(std::span<const Scaled> terms, Reals out) const;
  void sum(std::span<const Product> terms, Reals out) const;
  // out += in * factors, where each factor serves `run` residues in a row.
  void add_product(ConstReals in, ConstReals factors, size_t run, Reals out) const;

  // The integers nearest to the sums of terms[i].residues / terms[i].factor.
  void round_fractions(std::span<const Scaled> terms, Reals out) const;

 private:
  int64_t value_;
  Modulus modulus_;
  Isa isa_;
};

}  // namespace reprise::math
