// The rings of arithmetic shares. No operation branches on an element or divides by one.
#pragma once

#include <cstdint>

#include "math/modulus.h"
#include "ot/label.h"

namespace reprise::gmpfhe {

// The paper needs 64-bit primes and even moduli, which Montgomery's form does not allow.
using math::Modulus;
using math::Wide;

// The integers modulo 2^80: room for a sample and a statistical mask.
class MaskRing {
 public:
  using Element = Wide;
  static constexpr size_t kBits = 80;

  static size_t wire_bytes() { return kBits / 8; }
  static Element add(Element a, Element b) { return (a + b) & kAll; }
  static Element subtract(Element a, Element b) { return (a - b) & kAll; }
  static Element multiply(Element a, Element b) { return a * b & kAll; }
  static Element from_signed(int64_t x) { return static_cast<Wide>(x) & kAll; }
  static Element from_random(const ot::Label& bits) { return std::bit_cast<Wide>(bits) & kAll; }

 private:
  static constexpr Wide kAll = (Wide{1} << kBits) - 1;
};

}  // namespace reprise::gmpfhe
