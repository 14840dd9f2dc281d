#include "hss/scheme/parameters.h"

#include <cmath>

namespace reprise::hss {
namespace {

size_t digits_for(size_t bits, uint32_t base) {
  size_t digits = 0;
  for (Integer capacity = 1; bit_length(capacity) <= bits; capacity *= base) ++digits;
  return digits;
}

}  // namespace

KeyParameters::KeyParameters(const Group& group, KeyShape shape, const Seed& seed)
    : group_(&group), shape_(shape), seed_(seed) {
  if (shape.hashed && shape.compressed) {
    fail(Fault::kUsage, "a hashed key cannot be compressed: it has one ElGamal key");
  }
  // The leftover hash lemma asks for twice the bits of statistical security on top.
  const size_t entropy = shape.hashed ? group.bits() + 2 * group.masking_bits() : group.key_bits();
  const size_t digits = digits_for(entropy + shape.leaked_bits, shape.base);
  const size_t keys = shape.compressed ? static_cast<size_t>(std::ceil(std::sqrt(digits))) : 1;
  weights_.assign(keys, Integers(shape.compressed ? digits + keys : digits));

  Prg prg(seed, Isa::kPortable);
  for (Integers& weights : weights_) {
    Integer power = 1;
    Integer sum = 0;
    for (Integer& weight : weights) {
      if (shape.hashed) {
        weight = random_below(prg, group.order());
      } else {
        weight = shape.compressed ? random_bits(prg, group.key_bits() + shape.leaked_bits) : power;
      }
      power *= shape.base;
      sum += weight;
    }
    largest_key_ = std::max<Integer>(largest_key_, sum * (shape.base - 1));
  }
}

// Two-party generation masks twice: the digits, and then their products with a pad.
size_t KeyParameters::share_bits() const {
  return bit_length(largest_key_) + 2 * group_->masking_bits() + 32;
}

Integers KeyParameters::keys_from(const Integers& digits) const {
  Integers keys(weights_.size());
  for (size_t j = 0; j < keys.size(); ++j) {
    for (size_t i = 0; i < digits.size(); ++i) {
      mpz_addmul(keys[j].get_mpz_t(), weights_[j][i].get_mpz_t(), digits[i].get_mpz_t());
    }
  }
  return keys;
}

}  // namespace reprise::hss
