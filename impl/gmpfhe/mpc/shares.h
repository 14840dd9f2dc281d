// Vectors of shares. Values go in words of 64 instances, so a count is rounded up to whole words.
#pragma once

#include <vector>

#include "core/bytes.h"
#include "core/secrets.h"

namespace reprise::gmpfhe {

constexpr size_t words_for(size_t count) { return divide_up(count, 64); }

// Additive shares modulo q.
using Shares = Secrets<uint64_t>;

// XOR shares of one wire: instance i is bit i % 64 of word i / 64.
struct Bits {
  Secrets<uint64_t> words;

  Bits() = default;
  explicit Bits(size_t size, uint64_t fill = 0) : words(size, fill) {}

  size_t size() const { return words.size(); }
  uint64_t at(size_t instance) const { return words[instance / 64] >> instance % 64 & 1; }
  void append(const Bits& more) { words.insert(words.end(), more.words.begin(), more.words.end()); }

  Bits& operator^=(const Bits& other) {
    for (size_t i = 0; i < size(); ++i) words[i] ^= other.words[i];
    return *this;
  }
  friend Bits operator^(Bits a, const Bits& b) { return std::move(a ^= b); }
};

// The wires of a number, least significant first.
using Number = std::vector<Bits>;

// The low `width` bits of each value, and back.
Number to_wires(std::span<const uint64_t> values, size_t width);
Secrets<uint64_t> from_wires(std::span<const Bits> wires);

// Shares of small integers: the sum of weights[j] * wires[j], plus a constant.
struct WeightedBits {
  std::vector<Bits> wires;
  std::vector<int64_t> weights;
  int64_t constant = 0;
};

// The parties with ids from `first` up to `end`, who share something among themselves.
struct PartyRange {
  size_t first;
  size_t end;

  size_t size() const { return end - first; }
  bool has(size_t id) const { return first <= id && id < end; }
  PartyRange lower_half() const { return {first, first + size() / 2}; }
  PartyRange half_with(size_t id) const {
    return lower_half().has(id) ? lower_half() : PartyRange{lower_half().end, end};
  }
  std::vector<size_t> without(size_t id) const;
  auto operator<=>(const PartyRange&) const = default;
};

}  // namespace reprise::gmpfhe
