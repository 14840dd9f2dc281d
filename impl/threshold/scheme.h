// What the two schemes have in common: their parameters, and the shapes of a key and of a
// decryption.
#pragma once

#include <optional>

#include "core/error.h"
#include "threshold/shares.h"

namespace reprise::threshold {

constexpr size_t kMostPlaintextBits = 32;

struct DecryptionParameters {
  // Refuses a size that is out of range.
  explicit DecryptionParameters(size_t plaintext_bits, size_t plaintexts = 1)
      : bits(plaintext_bits), count(plaintexts) {
    if (bits < 1 || bits > kMostPlaintextBits) {
      fail(Fault::kUsage, "a plaintext has 1 to {} bits, not {}", kMostPlaintextBits, bits);
    }
  }

  size_t bits;   // plaintexts are below 2^bits
  size_t count;  // how many to expect, for the size of ElGamal's table
};

template <class PublicKey, class F>
struct SharedKey {
  PublicKey public_key;
  Shares<F> secret;
};

template <class F>
struct Decrypted {
  Shares<F> plaintexts;
  // The place of a plaintext that is too large. The shares then mean nothing.
  std::optional<size_t> out_of_range{};
};

}  // namespace reprise::threshold
