// The prime 2^64 - 2^32 + 1, modulo which 2^64 = 2^32 - 1 and 2^96 = -1: reducing takes no product.
#pragma once

#include "math/modulus.h"

namespace reprise::math {

constexpr uint64_t kGoldilocks = 0xffffffff00000001;

// Below the prime, for any number, and without a branch.
inline uint64_t reduce_goldilocks(Wide number) {
  constexpr uint64_t kCarry = 0xffffffff;
  const auto carry_if = [](bool condition) { return kCarry & -static_cast<uint64_t>(condition); };
  const auto low = static_cast<uint64_t>(number);
  const auto high = static_cast<uint64_t>(number >> 64);
  const uint64_t first = low - (high >> 32) - carry_if(low < high >> 32);
  const uint64_t sum = first + (high & kCarry) * kCarry;
  return sum + carry_if((sum < first) | (sum >= kGoldilocks));
}

}  // namespace reprise::math
