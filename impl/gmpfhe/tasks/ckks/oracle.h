// The check after a benchmark: the only code that ever holds a whole secret key.
#pragma once

#include <seal/secretkey.h>

#include "gmpfhe/ckks/keys.h"

namespace reprise::gmpfhe::ckks {

// Standard deviations of the errors in each kind of key. A single party's keys have 3.2.
struct KeyNoise {
  double encryption;
  double relinearisation;
  double galois;  // zero without rotations
};

class Oracle {
 public:
  // From the sum of all shares.
  Oracle(const Ring& ring, ConstPolynomial secret);

  // By SEAL's decryptor.
  Slots decrypt(const seal::Ciphertext& ciphertext) const;

  // Bits of the largest coefficient by which the plaintext differs from `expected`.
  double error_bits(const seal::Ciphertext& ciphertext, const Slots& expected) const;

  // Fails unless the secret is uniformly ternary, every error is small and as wide as a single
  // party's, and SEAL encrypts, relinearises and rotates correctly with the keys.
  KeyNoise check(PublicKeys& keys) const;

 private:
  ConstPolynomial secret() const { return {key_.data().data(), key_.data().coeff_count()}; }
  seal::Plaintext plaintext_of(const seal::Ciphertext& ciphertext) const;
  void check_secret() const;
  std::vector<int64_t> error_of(const KeyRow& row) const;
  void check_with_seal(const PublicKeys& keys) const;

  const Ring& ring_;
  seal::SecretKey key_;
};

// Uniform in the square from -1 - i to 1 + i.
Slots random_slots(Prg& prg, size_t count);

// In a real or an imaginary part.
double largest_difference(const Slots& left, const Slots& right);

}  // namespace reprise::gmpfhe::ckks
