// Gen (Section 3.3), by a client. two_party.h has the servers run it between themselves.
//
//   secret key        digits c_1, ..., c_t, and the ElGamal key c that they spell
//   public key        g^c, and encryptions of 1 and of each digit
//   evaluation key    shares of 1 and of c, and a key for the coins that both servers toss
//
// The scheme is semi-honest, against one of the two servers. It rests on circular-secure ElGamal.
//
//   const Keys keys = generate_keys(Group::of_size(1536), KeyShape{}, 0, prg);
#pragma once

#include <array>

#include "hss/scheme/encodings.h"

namespace reprise::hss {

struct PublicKey {
  KeyParameters parameters;
  Integers elements;  // g to each key
  Encryption one;     // of 1, and so of every digit
};

struct SecretKey {
  PublicKey public_key;
  Integers digits;
  std::array<Seed, 2> server_keys;
};

struct EvaluationKey {
  PublicKey public_key;
  size_t server;
  Seed common_key;  // for the coins that both servers toss alike
  Seed own_key;     // for the shares that come with secret-key ciphertexts
  MemoryShare one;
  std::vector<MemoryShare> pads;  // of random bits (Section 4.4.1)
};

struct Keys {
  SecretKey secret;
  std::array<EvaluationKey, 2> evaluation;
};

constexpr size_t kMostPads = 10'000;

// Refuses pads with a shape that cannot use them.
void check_pads(const KeyShape& shape, size_t pads);

Keys generate_keys(const Group& group, const KeyShape& shape, size_t pads, Prg& prg);

}  // namespace reprise::hss
