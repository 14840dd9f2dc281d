#include "hss/scheme/encodings.h"

#include "hss/rms/program.h"

namespace reprise::hss {

MemoryShare operator+(const MemoryShare& a, const MemoryShare& b) {
  MemoryShare sum{a.value + b.value, Integers(std::min(a.keyed.size(), b.keyed.size()))};
  for (size_t j = 0; j < sum.keyed.size(); ++j) sum.keyed[j] = a.keyed[j] + b.keyed[j];
  return sum;
}

MemoryShare operator-(const MemoryShare& a, const MemoryShare& b) { return a + -1 * b; }

MemoryShare operator*(const Integer& factor, const MemoryShare& a) {
  MemoryShare product = a;
  product.value *= factor;
  for (Integer& share : product.keyed) share *= factor;
  return product;
}

Integers firsts_from(const KeyParameters& parameters, const Seed& seed, size_t rows) {
  Prg prg(seed, Isa::kPortable);
  Integers firsts(divide_up(rows, parameters.keys()));
  for (Integer& first : firsts) first = parameters.group().random_element(prg);
  return firsts;
}

MemoryShare share_from(const KeyParameters& parameters, const Seed& seed, const Seed& server_key) {
  Prg prg = derive_stream(server_key, seed, Isa::kPortable);
  return random_share(parameters, prg);
}

MemoryShare random_share(const KeyParameters& parameters, Prg& prg) {
  const size_t bits = bit_length(2 * kLargestFactor) + parameters.group().masking_bits();
  MemoryShare share{random_bits(prg, bits), Integers(parameters.keys())};
  for (Integer& keyed : share.keyed) {
    keyed = random_bits(prg, bits + bit_length(parameters.largest_key()));
  }
  return share;
}

}  // namespace reprise::hss
