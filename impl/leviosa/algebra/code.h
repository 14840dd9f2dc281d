// Packed Reed-Solomon sharing. A block of `width` elements sits at the first slot points of a
// polynomial, and a word is its values at the `length` server points.
//
// L has the polynomials of degree below k, and L' those below 2k, so products of L words are in L'.
// With w of order 4k, the server points are the cosets of <w^4> through 1 and w^2 and a part of the
// one through w. The slots are a fourth coset, outside <w>.
#pragma once

#include "leviosa/algebra/expander.h"
#include "math/ntt.h"

namespace reprise::leviosa {

enum class Degree { kSingle, kDouble };  // L and L'

class Code {
 public:
  // Needs width <= k and 2k < length <= 3k, and 4k must be a proper divisor of p - 1.
  Code(const Field& field, size_t dimension, size_t length, size_t width);

  Element server_point(size_t server) const;
  Element slot_point(size_t slot) const { return slots_.transform.point(slot); }

  // Uniform among the words of that block. Any k - width entries reveal nothing.
  void encode(ConstVector block, Degree degree, Coins& coins, Vector word);
  // In L, with zeros in the other slots.
  void encode_public(ConstVector block, Vector word);
  // Linear, and defined on any vector: it reads the first 2k entries.
  void decode(ConstVector word, Vector block);
  // Compares every entry, and corrects nothing.
  bool contains(ConstVector word, Degree degree);

 private:
  struct Coset {
    Coset(const Field& field, size_t size, Element shift)
        : transform(math::Ntt<Element>::on_coset(field, size, shift, field.isa())),
          constant(field.power(shift, size)) {}

    math::Ntt<Element> transform;
    Element constant;  // x^k, on this coset
  };

  void evaluate(Degree degree, Vector word);
  void interpolate(ConstVector word);
  ConstVector values_on(Coset& coset, const Coset& base, Degree degree);

  Field field_;
  size_t dimension_;
  size_t length_;
  size_t width_;
  std::vector<Coset> servers_;
  Coset slots_;
  // The polynomial at hand is low + (x^k - c) * high, where c is the constant of a base coset.
  Buffer<Element> low_;
  Buffer<Element> high_;
  Buffer<Element> values_;
};

}  // namespace reprise::leviosa
