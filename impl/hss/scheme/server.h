// One server's operations on encodings: Pair, Mult, RandMult and MMult (Sections 3.2, 4.3.3 and
// 4.4.1). Both servers make the same calls in the same order, and never talk.
//
// Every step that can fail has a number, and a server notes those at which it may have failed. If
// the two have no such step in common, every result is right.
//
//   Pair      second^<y> first^-<y c>    a multiplicative share of g^(x y), and of each g^(x y c_i)
//   Convert   each of those to an additive share
//   Mult      <x y>, and <x y c> = sum of B^(i-1) <x y c_i>
//
// A server's view is ciphertexts and its own shares. Hearing that a step failed tells it more.
#pragma once

#include <utility>

#include "hss/group/convert.h"
#include "hss/group/fixed_bases.h"
#include "hss/scheme/keys.h"

namespace reprise::hss {

using Flags = std::vector<uint32_t>;  // ascending

bool have_common_step(const Flags& a, const Flags& b);

struct Precision {
  size_t pattern;  // d
  // Exponents are shares cut down to this many bits more than their value needs. Both servers flag
  // that cut with probability at most 2^(1 - margin).
  size_t margin;

  static Precision of_pattern(size_t pattern) { return {pattern, pattern + 4}; }
};

// A level-1 encoding with its tables. It is public, and the same on both servers.
class Multiplicand {
 public:
  struct Use {
    Range range = kBit;          // of x
    int64_t largest_factor = 1;  // in magnitude, among the values that it multiplies
    bool flipped = false;        // the tables are those of 1 - x
    bool terminal_only = false;

    bool covers(const Use& other) const {
      return range == other.range && flipped == other.flipped &&
             largest_factor >= other.largest_factor && (other.terminal_only || !terminal_only);
    }
  };

  Multiplicand(const PublicKey& key, const Encryption& x, Use use, size_t margin, size_t window,
               Isa isa);
  // Row 0 of several encryptions of bits, for terminal multiplications by the same bit.
  Multiplicand(const PublicKey& key, std::span<const Encryption> bits, size_t margin, size_t window,
               Isa isa);

  // What the tables of that many rows take.
  static size_t bytes_for(const KeyParameters& parameters, size_t rows, int64_t largest_factor,
                          size_t margin, size_t window);
  size_t bytes() const;
  const Use& use() const { return use_; }

 private:
  friend class Server;

  Multiplicand(const KeyParameters& parameters, Use use, size_t margin);
  void add_table(const Group& group, Integers seconds, Integers firsts, size_t window, Isa isa);

  Use use_;
  std::array<Integer, 2> bounds_;  // of y, and of y times a key
  std::array<size_t, 2> exponent_bits_;
  // Row 0 alone, and then for m from 1 to k the rows m, m + k, ..., which have the same key.
  std::vector<FixedBases> tables_;
};

// What becomes of a product.
struct Purpose {
  bool terminal = false;  // it is never multiplied again
  uint64_t modulus = 0;   // not 0 if, besides, it only matters modulo this
};

// Distinct for each list of numbers.
std::string nonce_of(std::initializer_list<uint64_t> numbers, Bytes context = {});

class Server {
 public:
  // Both servers give the same `nonce`, and never again. The key must outlive this.
  Server(const EvaluationKey& key, size_t pattern, Bytes nonce, Isa isa);

  // Mult: x y, for y in `range`.
  MemoryShare multiply(const Multiplicand& x, const MemoryShare& y, Range range, Purpose purpose);

  // RandMult, for bits. It converts (x ^ b0)(y ^ b1), where b0 is x's flip and b1 is fresh.
  MemoryShare multiply_randomised(const Multiplicand& x, const MemoryShare& x_share,
                                  const MemoryShare& y, Purpose purpose);

  // MMult, for bits and base 2. With the pad b, a value y is held as y (1 - 2b), which is
  // (y ^ b) - b. So sums stay linear, and every payload is masked by b.
  MemoryShare multiply_masked(const Multiplicand& x, const MemoryShare& y, const MemoryShare& pad,
                              Purpose purpose);

  // The terminal products of each of several bits with the bit y, each with its own flag.
  std::vector<Converted> multiply_each(const Multiplicand& bits, const MemoryShare& y,
                                       uint64_t modulus);

  // A multiplicative share of K^y, for a large input K.
  Integer disclose(const Multiplicand& large, const MemoryShare& y);

  // A fresh additive share of y modulo `modulus`.
  uint64_t output(const Integer& share, uint64_t modulus);

  bool toss() { return random_bits(coins_, 1) != 0; }
  Flags take_flags() { return std::exchange(flags_, {}); }

 private:
  Integer exponent_of(const Integer& share, const Integer& bound, size_t bits);
  Integers pair(const Multiplicand& x, const MemoryShare& y, bool terminal);
  MemoryShare convert(const Integers& elements, Range first, Range others, uint64_t modulus);
  void note(bool flagged);

  const EvaluationKey* key_;
  const KeyParameters* parameters_;
  Converter converter_;
  Prg coins_;
  uint32_t step_ = 0;
  Flags flags_;
};

}  // namespace reprise::hss
