// A BGV ciphertext: c0 + c1 * s is small, and is the plaintext modulo `plain_modulus`.
//
// It is public. scheme.h makes and decrypts one, and an Evaluator computes on it.
#pragma once

#include <vector>

#include "gmpfhe/bgv/polynomial.h"

namespace reprise::gmpfhe::bgv {

struct Ciphertext {
  const Chain* chain;
  PrimeSet primes;
  int64_t plain_modulus;
  double noise;  // see noise.h
  // c0 and c1. An outline has neither: operations on it only follow the noise, and take no time.
  std::vector<Polynomial> parts{};

  bool is_outline() const { return parts.empty(); }
  Ciphertext outline() const { return {chain, primes, plain_modulus, noise}; }
  // Bits between the noise and the modulus.
  double capacity() const { return chain->bits(primes) - noise; }
};

}  // namespace reprise::gmpfhe::bgv
