// Correlated randomness from terminal multiplications (Section 5.3). Each party holds secret bits.
// After one exchange, they expand these into shares of products without talking.
//
// It is semi-honest, against either party.
//
//   const Exchanged exchanged = exchange_bits(mesh, together, key, bits, prg);
//   const ProductShares products = expand(key, exchanged, n, precision, modulus, isa);
#pragma once

#include "hss/scheme/server.h"
#include "hss/scheme/two_party.h"

namespace reprise::hss {

using BitString = std::vector<uint8_t>;

// Party 0's bits at level 1, and party 1's at level 2.
struct Exchanged {
  std::vector<Encryption> encrypted;
  std::vector<MemoryShare> loaded;
};

// Both parties give equally many bits.
Exchanged exchange_bits(net::Mesh& mesh, TwoParty& together, const EvaluationKey& key,
                        const BitString& bits, Prg& prg);

// The bits come in blocks of n. Product (block * n + j) * n + i is of bit i of party 0's block and
// bit j of party 1's.
struct ProductShares {
  std::vector<int64_t> shares;  // additive, over the integers or modulo what was asked for
  Flags flags;                  // the products that are wrong if the other party flags them too
};

ProductShares expand(const EvaluationKey& key, const Exchanged& exchanged, size_t n,
                     Precision precision, uint64_t modulus, Isa isa);
size_t expansion_memory_bytes(const KeyParameters& parameters, size_t n, Precision precision);

// For `products` of which `ones` are expected to be 1, since only those can fail.
Precision precision_for_products(double products, double ones, double failure);

// What the parties make of their shares locally.

// x y modulo 2^n, for the numbers whose bits they hold, lowest first.
Integer beaver_share(const ProductShares& products, size_t n);

// A B, row by row. Party 0's block j is column j of A, and party 1's is row j of B.
Integers matrix_share(const ProductShares& products, size_t n, uint64_t modulus);

// table[w - r0][z - r1] modulo 2^32, for the unit vectors of the offsets r0 and r1.
std::vector<uint32_t> truth_table_share(const ProductShares& products,
                                        const std::vector<uint32_t>& table, size_t n, Isa isa);

}  // namespace reprise::hss
