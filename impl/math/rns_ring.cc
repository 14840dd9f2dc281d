#include "math/rns_ring.h"

#include <algorithm>

namespace reprise::math {
namespace {

// The roots of order 2n are the odd powers of any one of them.
uint64_t smallest_root(const Modulus& prime, size_t degree) {
  uint64_t root = prime.root_of_unity(2 * degree);
  const uint64_t square = prime.multiply(root, root);
  uint64_t smallest = root;
  for (size_t i = 1; i < degree; ++i)
    smallest = std::min(smallest, root = prime.multiply(root, square));
  return smallest;
}

}  // namespace

RnsRing::RnsRing(size_t degree, std::span<const uint64_t> primes, Isa isa) : degree_(degree) {
  for (const uint64_t value : primes) {
    const Modulus prime(value);
    transforms_.push_back(
        Ntt<uint64_t>::negacyclic(prime, degree, isa, smallest_root(prime, degree)));
  }
}

void RnsRing::to_points(Polynomial polynomial) const {
  for (size_t j = 0; j < limbs_of(polynomial); ++j) transforms_[j].forward(limb(polynomial, j));
}

void RnsRing::to_coefficients(Polynomial polynomial) const {
  for (size_t j = 0; j < limbs_of(polynomial); ++j) transforms_[j].inverse(limb(polynomial, j));
}

template <class Operation>
void RnsRing::combine(Polynomial left, ConstPolynomial right, Operation operation) const {
  for (size_t j = 0; j < limbs_of(left); ++j) {
    const Modulus prime = modulus(j);
    for (size_t i = j * degree_, end = i + degree_; i < end; ++i)
      left[i] = operation(prime, left[i], right[i]);
  }
}

void RnsRing::add(Polynomial sum, ConstPolynomial term) const {
  combine(sum, term, [](const Modulus& p, uint64_t a, uint64_t b) { return p.add(a, b); });
}

void RnsRing::subtract(Polynomial difference, ConstPolynomial term) const {
  combine(difference, term,
          [](const Modulus& p, uint64_t a, uint64_t b) { return p.subtract(a, b); });
}

void RnsRing::multiply(Polynomial product, ConstPolynomial factor) const {
  combine(product, factor,
          [](const Modulus& p, uint64_t a, uint64_t b) { return p.multiply(a, b); });
}

void RnsRing::sample_uniform(Prg& prg, Polynomial polynomial) const {
  for (size_t j = 0; j < limbs_of(polynomial); ++j) {
    sample_below(prime(j), [&](MutableBytes out) { prg.fill(out); }, limb(polynomial, j));
  }
}

bool RnsRing::is_reduced(ConstPolynomial polynomial) const {
  for (size_t j = 0; j < limbs_of(polynomial); ++j) {
    if (std::ranges::max(limb(polynomial, j)) >= prime(j)) return false;
  }
  return true;
}

}  // namespace reprise::math
