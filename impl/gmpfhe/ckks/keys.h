// A key set: SEAL's own public keys, and one party's additive share of the secret key.
//
// The keys are public. Fewer than all shares are uniform, and say nothing of the secret key.
#pragma once

#include <seal/galoiskeys.h>
#include <seal/publickey.h>
#include <seal/relinkeys.h>

#include "core/buffer.h"
#include "core/hash.h"
#include "gmpfhe/ckks/ring.h"

namespace reprise::gmpfhe::ckks {

using SecretShare = Buffer<uint64_t>;  // points, with every limb

// One encryption under s, (b, a) with b = -a s + e + message. A public key is one of zero. A
// switching key for a target has one for each data prime: see Ring::add_to_row.
struct KeyRow {
  enum class Target { kZero, kSquare, kRotated };

  seal::Ciphertext& ciphertext;
  Target target;
  size_t index;  // within its switching key
  size_t step;   // of a rotation
};

class PublicKeys {
 public:
  // Of the right shape, and all zeros.
  PublicKeys(const Ring& ring, Rotations steps);

  std::vector<KeyRow> rows(const Ring& ring);

  Rotations rotations;
  seal::PublicKey encryption;
  seal::RelinKeys relinearisation;
  seal::GaloisKeys galois;
};

// Of the numbers alone, so that saving a key again in another way keeps them.
Digest digest_of(const seal::Ciphertext& ciphertext);
Digest digest_of(const seal::KSwitchKeys& keys);

}  // namespace reprise::gmpfhe::ckks
