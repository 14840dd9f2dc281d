// Polynomials modulo x^n + 1 and a product of word-sized primes, in the residue number system.
//
//   const RnsRing ring(4096, primes, isa);
//   ring.to_points(a);  ring.to_points(b);  ring.multiply(a, b);  ring.to_coefficients(a);
//
// A polynomial is a span of words: a limb of n for each of the first primes, every word below its
// prime. The layout and the order of the points are SEAL's. Everything but multiply() is linear, so
// it works on additive shares as it does on values.
#pragma once

#include <vector>

#include "core/random.h"
#include "math/ntt.h"

namespace reprise::math {

class RnsRing {
 public:
  using Polynomial = std::span<uint64_t>;
  using ConstPolynomial = std::span<const uint64_t>;

  // Refuses a degree that is no power of two, and a prime that is not 1 modulo twice the degree.
  RnsRing(size_t degree, std::span<const uint64_t> primes, Isa isa);

  size_t degree() const { return degree_; }
  const Modulus& modulus(size_t limb) const { return transforms_[limb].prime(); }
  uint64_t prime(size_t limb) const { return modulus(limb).value(); }
  size_t limbs_of(ConstPolynomial polynomial) const { return polynomial.size() / degree_; }

  template <class Word>
  std::span<Word> limb(std::span<Word> polynomial, size_t index) const {
    return polynomial.subspan(index * degree_, degree_);
  }

  // The NTT and its inverse. Point i is the value at root(limb) to the power 2 reversed(i) + 1.
  void to_points(Polynomial polynomial) const;
  void to_coefficients(Polynomial polynomial) const;
  // The smallest of order 2n.
  uint64_t root(size_t limb) const { return transforms_[limb].point(0); }

  // These take as many limbs of the second operand as the first has.
  void add(Polynomial sum, ConstPolynomial term) const;
  void subtract(Polynomial difference, ConstPolynomial term) const;
  void multiply(Polynomial product, ConstPolynomial factor) const;  // pointwise

  void sample_uniform(Prg& prg, Polynomial polynomial) const;
  bool is_reduced(ConstPolynomial polynomial) const;

 private:
  template <class Operation>
  void combine(Polynomial left, ConstPolynomial right, Operation operation) const;

  size_t degree_;
  std::vector<Ntt<uint64_t>> transforms_;
};

}  // namespace reprise::math
