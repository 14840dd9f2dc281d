// Plaintexts as vectors of slots, after Smart and Vercauteren.
//
// The slots form a box with one dimension for each axis of the ring. The slot at (e_0, e_1, ...)
// holds the plaintext's value at zeta^(g_0^e_0 * g_1^e_1 * ...), where g_i is the generator of axis
// i. So the automorphism g_i brings each slot the value of its next neighbour in dimension i, and
// the automorphism 2 applies Frobenius's map to every slot.
//
// encode() and decode() work in the clear, for whoever owns the values.
#pragma once

#include <vector>

#include "gmpfhe/bgv/cyclotomic.h"
#include "gmpfhe/bgv/galois_ring.h"

namespace reprise::gmpfhe::bgv {

struct Dimension {
  Automorphism generator;
  size_t size;
  size_t stride;  // between neighbours in the vector of slots
  bool wraps;     // the generator's order is `size`; otherwise a rotation takes two automorphisms

  size_t coordinate(size_t slot) const { return slot / stride % size; }
};

// A public element of the ring or of its leading subring, with small coefficients.
struct Constant {
  std::vector<double> coefficients;
  int64_t plain_modulus;
  double norm;  // canonical: a product's noise is at most this times the ciphertext's
};

// Coefficients in the powerful basis. Only their residues modulo the plaintext modulus count.
using Plaintext = std::vector<uint8_t>;

class Slots {
 public:
  // Keeps a reference to the ring.
  explicit Slots(const Cyclotomic& ring);

  const Cyclotomic& ring() const { return *ring_; }
  const GaloisRing& field() const { return field_; }
  size_t size() const { return size_; }
  const std::vector<Dimension>& dimensions() const { return dimensions_; }

  // Whether every dimension but the first is as long as its axis.
  bool is_product() const { return size_ == dimensions_[0].size * ring_->axes()[0].stride; }

  // The weights of Axis::forward and of its inverse.
  const Slot& forward(size_t axis, size_t j, size_t i) const;
  Slot backward(size_t axis, size_t j, size_t i) const;

  // Both are modulo 256, and so right modulo any smaller power of two.
  Plaintext encode(const std::vector<Slot>& slots) const;
  std::vector<Slot> decode(const Plaintext& plaintext) const;

  // With the smallest coefficients.
  Constant constant(const std::vector<Slot>& slots, int64_t plain_modulus) const;
  // From one value for each coordinate of the first dimension. If is_product(), that is in the
  // leading subring, and so both short and small.
  Constant leading_constant(const std::vector<Slot>& column, int64_t plain_modulus) const;
  Constant uniform_constant(const Slot& value, int64_t plain_modulus) const;

 private:
  Constant lift(const Plaintext& plaintext, int64_t plain_modulus) const;
  Plaintext trace_leading_axis(const std::vector<Slot>& values) const;

  const Cyclotomic* ring_;
  GaloisRing field_;
  size_t size_ = 1;
  std::vector<Dimension> dimensions_;
  std::vector<std::vector<Slot>> roots_;  // by axis, the powers of its zeta
  std::vector<Slot> traces_;              // of the leading zeta's powers times 1, X, X^2, ...
};

}  // namespace reprise::gmpfhe::bgv
