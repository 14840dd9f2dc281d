// Enc (Section 3.3), with the public key or with the secret one.
#pragma once

#include "hss/group/fixed_bases.h"
#include "hss/scheme/keys.h"

namespace reprise::hss {

class Rerandomiser {
 public:
  Rerandomiser(const KeyParameters& parameters, const Integers& public_elements, Isa isa);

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
  // The key must outlive it.
  Encryptor(const PublicKey& key, Isa isa);
  Encryptor(const SecretKey& key, Isa isa);

  // A short one serves only terminal multiplications (Section 4.5.1).
  EncryptedInput encrypt(int64_t value, bool is_short = false);

  // A large input, which is a group element instead of an exponent.
  EncryptedInput encrypt_large(const Integer& value);

 private:
  EncryptedInput encrypt_secretly(Integers messages) const;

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
