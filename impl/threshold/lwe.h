// The Ring-LWE scheme of Algorithm 6, in Z_p[x] / (x^2048 + 1) with plaintexts modulo m = 2^bits.
//
//   public key (a, b = a s + e),    ciphertext (u, v) = (a f + g, b f + h + d x),    v - u s = d x
//   + noise
//
// where s, e, f, g and h are small and d = (p - 1) / m. Decryption is linear on shares of s up to
// the rounding, which is done under sharing too.
//
// Secure with abort against a malicious minority, under Ring-LWE. The scheme is CPA-secure only.
// Every party calls generate_key(), makes a ThresholdLwe of its share, and calls decrypt() on the
// same rows.
#pragma once

#include "threshold/fields.h"
#include "threshold/scheme.h"
#include "threshold/shamir_mpc.h"

namespace reprise::threshold {

// All that needs only the public key.
struct Lwe {
  static constexpr size_t kDegree = 2048;
  static constexpr size_t kNoiseCoins = 40;  // noise is their number of heads, less half of them
  static constexpr size_t kWidestRow = kDegree;
  static constexpr size_t kPlaintextsPerCiphertext = kDegree;
  static constexpr size_t kCiphertextBytes = 2 * kDegree * LweField::kBytes;

  using Polynomial = Values<LweField>;

  struct PublicKey {
    size_t bits = 0;
    Polynomial a;
    Polynomial b;
  };

  // One line of a file: a ciphertext, and how many of its first plaintexts are wanted.
  struct Row {
    Polynomial u;
    Polynomial v;
    size_t wanted = kDegree;

    size_t size() const { return wanted; }
    void resize(size_t count) { wanted = count; }
  };

  // d, the distance between two plaintexts.
  static uint64_t step(size_t bits) { return LweField::kPrime >> bits; }

  // How many fresh ciphertexts a sum may have, and still decrypt but with probability 2^-40.
  static size_t most_addends(size_t bits);

  // Pads the plaintexts with zeros.
  static Row encrypt(const PublicKey& key, std::span<const uint64_t> plaintexts, Prg& prg);
  static void add(Row& sum, const Row& addend);

  static Polynomial noise(Prg& prg);
};

class ThresholdLwe : public Lwe {
 public:
  using Public = Lwe;
  using Field = LweField;
  using Key = SharedKey<PublicKey, Field>;
  static constexpr size_t kSecretShares = kDegree;
  static constexpr size_t kBatch = kDegree;

  static Key generate_key(ShamirMpc<Field>& mpc, const DecryptionParameters& parameters);
  static size_t table_bytes(size_t /*parties*/, const DecryptionParameters& /*parameters*/) {
    return 0;
  }

  ThresholdLwe(ShamirMpc<Field>& mpc, const Shares<Field>& secret,
               const DecryptionParameters& parameters);

  // Opens only masked values: never the noise, which would give away the key.
  Decrypted<Field> decrypt(std::span<const Row> rows);

 private:
  ShamirMpc<Field>& mpc_;
  Shares<Field> transformed_secret_;
  size_t bits_;
};

}  // namespace reprise::threshold
