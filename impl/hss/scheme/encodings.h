// The encodings of Section 3.1. Shares subtract: server 0's minus server 1's is the value.
//
//   level 1, [[x]]    Encryption     ElGamal ciphertexts of x and of each x c_i, at both servers
//   level 2, <y>      MemoryShare    shares over the integers of y and of y c
//
// One server's share hides y statistically. Sums and multiples of shares are local operators.
#pragma once

#include <optional>

#include "hss/scheme/parameters.h"

namespace reprise::hss {

// Level 1, which both servers know. With k keys, row m is the ElGamal ciphertext
// (firsts[m / k], seconds[m]) = (g^r, g^(r key + message)). A short one has only row 0, which is
// all that terminal multiplications need.
struct Encryption {
  Integers firsts;
  Integers seconds;

  size_t rows() const { return seconds.size(); }
};

// Level 2: one server's shares of y, and of y times each key. After a terminal multiplication there
// are none of the latter, and a sum has them only if both terms do.
struct MemoryShare {
  Integer value;
  Integers keyed;

  friend MemoryShare operator+(const MemoryShare& a, const MemoryShare& b);
  friend MemoryShare operator-(const MemoryShare& a, const MemoryShare& b);
  friend MemoryShare operator*(const Integer& factor, const MemoryShare& a);
};

// One encrypted input, the same for both servers. From the secret key, the first components come
// from a seed, and level-2 shares come along: each server derives one from that seed and its own
// key, and server 0 adds the correction.
struct EncryptedInput {
  Encryption encryption;
  std::optional<Seed> seed{};
  std::optional<MemoryShare> correction{};
};

// What a seed stands for.
Integers firsts_from(const KeyParameters& parameters, const Seed& seed, size_t rows);
MemoryShare share_from(const KeyParameters& parameters, const Seed& seed, const Seed& server_key);

// Long enough to hide any input's level-2 values.
MemoryShare random_share(const KeyParameters& parameters, Prg& prg);

}  // namespace reprise::hss
