// Additive ElGamal on secp256k1: Algorithm 1, decrypted into shares by Algorithm 5.
//
//   public key h = s G,    ciphertext (c, d) = (r G, r h + x G),    d - s c = x G
//
// The committee never opens x G. It opens (y + r) G, where r is 20 bits longer than x and y is x or
// xmax - x by a secret coin, finds that logarithm in the clear, and takes r off under sharing.
//
// Secure with abort against a malicious minority, under DDH. The scheme is CPA-secure only. Every
// party calls generate_key(), makes a ThresholdElGamal of its share, and calls decrypt() on the
// same rows.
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

  // The key does not depend on the parameters.
  static Key generate_key(ShamirMpc<F>& mpc, const DecryptionParameters& parameters);

  // What the constructor allocates for the table of baby steps, which it builds.
  static size_t table_bytes(size_t parties, const DecryptionParameters& parameters);
  ThresholdElGamal(ShamirMpc<F>& mpc, const Shares<F>& secret,
                   const DecryptionParameters& parameters);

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
