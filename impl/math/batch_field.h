// Arithmetic on whole vectors, modulo a prime below 2^30 or modulo 2^64 - 2^32 + 1.
//
//   const BatchField field(kGoldilocks, isa);
//   field.add_product(sums, a, b);    // sums[i] += a[i] * b[i]
//
// An element is a plain integer below p, as in Modulus, whose scalar operations are the plain twins
// of these. A small prime runs in 32-bit lanes. No operation branches on a secret element or
// divides by it.
#pragma once

#include "math/goldilocks.h"
#include "simd/tiers.h"

namespace reprise::math {

class BatchField : public Modulus {
 public:
  using Vector = std::span<Element>;
  using ConstVector = std::span<const Element>;
  using Residues = std::span<uint32_t>;  // a denser vector, for primes below 2^30
  using ConstResidues = std::span<const uint32_t>;

  // Refuses any other modulus.
  BatchField(uint64_t prime, Isa isa);

  uint64_t prime() const { return value(); }
  bool is_small() const { return prime() != kGoldilocks; }
  Isa isa() const { return isa_; }

  using Modulus::add;
  using Modulus::subtract;

  // Each runs over the length of `sum`.
  void add(Vector sum, ConstVector term) const;
  void subtract(Vector sum, ConstVector term) const;
  void add_product(Vector sum, ConstVector a, ConstVector b) const;
  void add_product(Residues sum, ConstResidues a, ConstResidues b) const;
  void add_multiple(Vector sum, ConstVector term, Element public_factor) const;
  void add_multiple(Residues sum, ConstResidues any_words, Element public_factor) const;
  Element total(ConstVector terms) const;

  // From four uniform words each, reduced. The words come in whole groups of elements.
  static constexpr size_t kRandomGroup = 16;
  void reduce_random(ConstResidues words, Vector out) const;

  size_t packed_bytes(size_t count) const { return divide_up(count * bits(), 8); }
  void pack(ConstVector elements, MutableBytes out) const;
  // False if an element is p or more.
  [[nodiscard]] bool unpack(Bytes packed, Vector out) const;

 private:
  Isa isa_;
};

}  // namespace reprise::math
