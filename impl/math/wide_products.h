// Products modulo a prime p = 2^bits - gamma of 1536 or 3072 bits, in several independent lanes at
// once. Since 2^bits = gamma, the upper half of a product folds into the lower with one small
// factor.
//
// A block holds one number below 2^bits for each lane: word w of lane l is at [w * lanes + l]. A
// number may exceed p.
#pragma once

#include <span>

#include "core/bytes.h"
#include "simd/tiers.h"

namespace reprise::math {

// A prime of fewer than 64 bits serves exhaustive tests.
struct PseudoMersenne {
  size_t bits;
  uint64_t gamma;

  size_t words() const { return divide_up(bits, 64); }
};

struct ProductKernel {
  using Factors = std::span<const uint64_t* const>;

  size_t lanes;
  // With fewer lanes in use than this, the plain kernel is faster.
  size_t fewest_lanes;
  // Multiplies one block or more. `out` may be one of them.
  void (*multiply)(PseudoMersenne prime, Factors factors, uint64_t* out);
};

// One lane, on GMP.
ProductKernel plain_product_kernel();

// Eight lanes with AVX-512 IFMA, four with AVX2, or else the plain one.
ProductKernel product_kernel(PseudoMersenne prime, Isa isa);

}  // namespace reprise::math
