// Enc (Section 3.3), with the public key or with the secret one. The ciphertext of x is
//
//   (g^r, g^(r c + m))      for m = x, x c_1, ..., x c_t, each with its own r
//
// Both servers get the same one. It hides x if ElGamal is secure for messages that depend on its
// key.
//
//   Encryptor encryptor(keys.secret.public_key, prg);
//   const EncryptedInput x = encryptor.encrypt(1);
#pragma once

#include "hss/group/fixed_bases.h"
#include "hss/scheme/keys.h"

namespace reprise::hss {

class Rerandomiser {
 public:
  Rerandomiser(const KeyParameters& parameters, const Integers& public_elements, Prg& prg);

  // Multiplies each row by a fresh encryption of zero.
  Encryption rerandomise(Encryption encryption);
  Encryption encrypt_exponents(const Integers& messages);

 private:
  const Group* group_;
  size_t randomness_bits_;
  FixedBases bases_;  // each public element, and then g
  Prg prg_;
};

class Encryptor {
 public:
  // The key and the generator must outlive it.
  Encryptor(const PublicKey& key, Prg& prg);
  Encryptor(const SecretKey& key, Prg& prg);

  // A short one serves only terminal multiplications (Section 4.5.1).
  EncryptedInput encrypt(int64_t value, bool is_short = false);

  // A large input, which is a group element instead of an exponent.
  EncryptedInput encrypt_large(const Integer& value);

 private:
  EncryptedInput encrypt_secretly(Integers messages) const;

  Prg* prg_;
  const PublicKey* public_key_;
  const SecretKey* secret_key_ = nullptr;
  Integers keys_;
  std::optional<Rerandomiser> elgamal_;
};

// A server's level-2 share of a secret-key ciphertext.
MemoryShare given_share(const EvaluationKey& key, const EncryptedInput& ciphertext);

// The large input that an element stands for, if any.
std::optional<Integer> large_value_of(const Integer& element);

}  // namespace reprise::hss
