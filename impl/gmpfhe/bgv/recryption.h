// Recryption of fully packed plaintexts modulo 2, after Halevi and Shoup, "Bootstrapping for
// HElib".
//
//   1. Switch to the second secret and to the modulus 256, with the plaintext in the top bit.
//   2. Decrypt under encryption, with plaintexts modulo 256.
//   3. Move the powerful basis's coefficients into the slots of d ciphertexts, an axis at a time.
//   4. Extract each one's top bit.
//   5. Move those back.
//
// It needs only the public keys, among them an encryption of the second secret.
//
//   const Ciphertext fresher = Recryption(slots).recrypt(evaluator, ciphertext);
#pragma once

#include "gmpfhe/bgv/linear_map.h"

namespace reprise::gmpfhe::bgv {

class Recryption {
 public:
  static constexpr int kDigits = 8;
  static constexpr int64_t kPlainModulus = 1 << kDigits;  // that the chain must have

  // Refuses a ring unless m is a product of up to three primes, and its slots are a product too.
  explicit Recryption(const Slots& slots);

  // Throws TooNoisy unless the ciphertext has the capacity that step 1 needs.
  static void require_recryptable(Evaluator& evaluator, const Ciphertext& ciphertext);

  Ciphertext recrypt(Evaluator& evaluator, const Ciphertext& ciphertext) const;

 private:
  static Ciphertext shrink(Evaluator& evaluator, const Ciphertext& ciphertext);
  Ciphertext decrypt_under_encryption(Evaluator& evaluator, const Ciphertext& small) const;

  const Slots* slots_;
  std::vector<LinearMap> to_coefficients_;  // for each axis but the leading one
  std::vector<LinearMap> to_values_;
  LinearMap unpack_;  // the leading axis: the traces of its d outputs are the coefficients
  LinearMap repack_;
};

// From integers modulo 2^k in the slots to their top bits, in k (k - 1) / 2 squarings of depth k
// - 1.
Ciphertext extract_top_bit(Evaluator& evaluator, const Ciphertext& integers);

}  // namespace reprise::gmpfhe::bgv
