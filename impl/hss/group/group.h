// A conversion-friendly group: the squares modulo a safe prime p = 2^bits - gamma, with p = 7 mod 8
// so that g = 2 generates them. An element is an integer in [1, p).
//
//   const Group& group = Group::of_size(1536);      // about 80 bits of security; 3072 has about
//   110 group.multiply(group.generator_to(x), element);
//
// Nothing here runs in constant time.
#pragma once

#include "hss/group/integers.h"
#include "math/wide_products.h"

namespace reprise::hss {

class Group {
 public:
  // The paper's group of 1536 bits, or the one of 3072. Anything else is a usage error.
  static const Group& of_size(size_t bits);

  // Other groups have fewer than 64 bits, and serve exhaustive tests.
  Group(size_t bits, uint64_t gamma, size_t key_bits);

  size_t bits() const { return bits_; }
  size_t words() const { return divide_up(bits_, 64); }
  size_t bytes() const { return divide_up(bits_, 8); }
  uint64_t gamma() const { return gamma_; }
  math::PseudoMersenne modulus() const { return {bits_, gamma_}; }
  const Integer& prime() const { return prime_; }
  Integer order() const { return prime_ / 2; }
  size_t key_bits() const { return key_bits_; }
  // A mask is this much longer than what it hides.
  size_t masking_bits() const { return std::max<size_t>(key_bits_ / 2, 64); }

  bool contains(const Integer& value) const;
  Integer multiply(const Integer& a, const Integer& b) const { return a * b % prime_; }
  // The exponent may be negative.
  Integer power(const Integer& base, const Integer& exponent) const;
  Integer generator_to(const Integer& exponent) const { return power(2, exponent); }
  // Element by element, with a single inversion.
  Integers divide(const Integers& numerators, const Integers& denominators) const;
  // Nobody learns its logarithm.
  Integer random_element(Prg& prg) const;

  void put(BinaryWriter& out, const Integer& element) const;
  // Refuses what is not in the group.
  Integer take(BinaryReader& in) const;

 private:
  size_t bits_;
  uint64_t gamma_;
  size_t key_bits_;
  Integer prime_;
};

}  // namespace reprise::hss
