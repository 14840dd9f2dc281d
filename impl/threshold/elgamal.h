// Additive ElGamal on secp256k1: Algorithm 1, decrypted into shares by Algorithm 5.
#pragma once

#include "threshold/logarithm.h"
#include "threshold/scheme.h"
#include "threshold/shamir_mpc.h"
#include "threshold/shared_points.h"

namespace reprise::threshold {

// All that needs only the public key.
struct ElGamal {
  static constexpr size_t kWidestRow = 1024;
  static constexpr size_t kPlaintextsPerCiphertext = 1;
  static constexpr size_t kCiphertextBytes = 2 * sizeof(CompressedPoint);

  using PublicKey = Point;

  struct Ciphertext {
    Point c;
    Point d;
  };

  // One line of a file: a ciphertext, or a ballot with one for each candidate.
  using Row = std::vector<Ciphertext>;

  static size_t most_addends(size_t /*bits*/) { return SIZE_MAX; }

  static Row encrypt(const PublicKey& key, std::span<const uint64_t> plaintexts, Prg& prg);
  // Refuses a sum whose c is the identity, which would show its plaintext.
  static void add(Row& sum, const Row& addend);
};

// Over BaseField this is the paper's: the key is shared as bits, and points by their coordinates.
// Over ScalarField the key is one shared exponent, and multiplying a point is local.
template <class F>
class ThresholdElGamal : public ElGamal {
 public:
  using Public = ElGamal;
  using Field = F;
  using Key = SharedKey<PublicKey, F>;
  static constexpr size_t kSecretShares = std::is_same_v<F, BaseField> ? kMostFactorBits : 1;
  static constexpr size_t kBatch = 64;

  // The key does not depend on the plaintexts' bits.
  static Key generate_key(ShamirMpc<F>& mpc, size_t bits);
  static size_t memory_bytes(size_t parties, size_t bits, size_t count);

  // Builds the table for `count` plaintexts below 2^bits.
  ThresholdElGamal(ShamirMpc<F>& mpc, const Shares<F>& secret, size_t bits, size_t count);

  // Opens, of each ciphertext, the blinded point and whether the plaintext is in range.
  Decrypted<F> decrypt(std::span<const Row> rows);

 private:
  Decrypted<F> decrypt_batch(std::span<const Ciphertext> batch);

  ShamirMpc<F>& mpc_;
  Shares<F> secret_;
  size_t bits_;
  LogarithmSearch search_;
};

}  // namespace reprise::threshold
