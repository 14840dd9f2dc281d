// The shape of a secret key: digits c_1..c_t in base B, and the ElGamal keys that are linear in
// them. One shape covers the paper's four:
//
//   plain        one key, the sum of B^(i-1) c_i                                       (Section 3)
//   longer       the same, with a further digit for each that may leak                 (4.4.2)
//   hashed       one key, with public random weights and enough digits to be uniform   (4.4.2)
//   compressed   about sqrt(t) keys with random weights, which share their randomness  (4.2)
//
// A level-1 encoding of x has a row for x and one for each x c_i. Row m is under key m mod k.
#pragma once

#include "hss/group/group.h"

namespace reprise::hss {

struct KeyShape {
  static constexpr uint32_t kLargestBase = 256;
  static constexpr uint32_t kMostLeakedBits = 4096;

  uint32_t base = 16;
  bool compressed = false;
  uint32_t leaked_bits = 0;  // how much may leak without harm
  bool hashed = false;

  bool operator==(const KeyShape&) const = default;
};

class KeyParameters {
 public:
  // The weights come from the public `seed`. Refuses a shape that makes no sense.
  KeyParameters(const Group& group, KeyShape shape, const Seed& seed);

  const Group& group() const { return *group_; }
  const KeyShape& shape() const { return shape_; }
  const Seed& seed() const { return seed_; }

  size_t digits() const { return weights_.front().size(); }
  size_t rows() const { return digits() + 1; }
  size_t keys() const { return weights_.size(); }
  const Integer& weight(size_t key, size_t digit) const { return weights_[key][digit]; }
  // No key exceeds this.
  const Integer& largest_key() const { return largest_key_; }
  // A fresh share of a bit times a key is shorter than this.
  size_t share_bits() const;

  // From the digits to the keys, or from shares of the one to shares of the other.
  Integers keys_from(const Integers& digits) const;

 private:
  const Group* group_;
  KeyShape shape_;
  Seed seed_;
  std::vector<Integers> weights_;
  Integer largest_key_;
};

}  // namespace reprise::hss
