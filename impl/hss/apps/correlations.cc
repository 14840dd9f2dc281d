#include "hss/apps/correlations.h"

#include <cmath>

#include "hss/kernels/convolve.h"
#include "hss/kernels/scan.h"
#include "hss/scheme/evaluate.h"
#include "hss/scheme/messages.h"

namespace reprise::hss {

Exchanged exchange_bits(net::Mesh& mesh, TwoParty& together, const EvaluationKey& key,
                        const BitString& bits, Prg& prg) {
  const Group& group = key.public_key.parameters.group();
  Exchanged exchanged;
  if (key.server == 0) {
    Encryptor encryptor(key.public_key, prg);
    BinaryWriter message;
    for (const uint8_t bit : bits) {
      exchanged.encrypted.push_back(encryptor.encrypt(bit, true).encryption);
      group.put(message, exchanged.encrypted.back().firsts[0]);
      group.put(message, exchanged.encrypted.back().seconds[0]);
    }
    mesh.send(1, bytes_of(message.data()));
  } else {
    receive(mesh, 0, [&](BinaryReader& in) {
      while (exchanged.encrypted.size() < bits.size()) {
        exchanged.encrypted.push_back({{group.take(in)}, {group.take(in)}});
      }
    });
  }
  exchanged.loaded = together.load_bits(key, key.server == 1 ? bits : BitString(bits.size()));
  return exchanged;
}

// <x_i y_j> = Mult([[x_i]], <y_j>), each a terminal multiplication.
ProductShares expand(const EvaluationKey& key, const Exchanged& exchanged, size_t n,
                     Precision precision, uint64_t modulus, Isa isa) {
  BinaryWriter nonce;
  key.public_key.parameters.group().put(nonce, exchanged.encrypted.front().firsts[0]);
  Server server(key, precision.pattern, bytes_of(nonce.data()), isa);
  ProductShares products;
  for (size_t first = 0; first < exchanged.loaded.size(); first += n) {
    const Multiplicand block(key.public_key, std::span(exchanged.encrypted).subspan(first, n),
                             precision.margin, best_window(n), isa);
    for (const MemoryShare& y : std::span(exchanged.loaded).subspan(first, n)) {
      for (const Converted& product : server.multiply_each(block, y, modulus)) {
        if (product.flagged) products.flags.push_back(products.shares.size());
        products.shares.push_back(key.server == 0 ? product.share : -product.share);
      }
    }
  }
  return products;
}

size_t expansion_memory_bytes(const KeyParameters& parameters, size_t n, Precision precision) {
  return 2 * Multiplicand::bytes_for(parameters, n, 1, precision.margin, best_window(n));
}

// The exponents are cut so generously that this takes only a hundredth of the budget.
Precision precision_for_products(double products, double ones, double failure) {
  const auto bits_for = [](double ratio) {
    return static_cast<size_t>(std::max(std::ceil(std::log2(ratio)), 3.0));
  };
  const Precision precision{bits_for(ones / (0.99 * failure)) - 1,
                            bits_for(4 * products / (0.01 * failure))};
  if (precision.pattern > kLongestPattern) {
    fail(Fault::kUsage, "no pattern keeps the failures of {} products within {}", products,
         failure);
  }
  return precision;
}

// x y = sum of 2^(i + j) x_i y_j
Integer beaver_share(const ProductShares& products, size_t n) {
  Integer sum = 0;
  for (size_t weight = n; weight-- > 0;) {
    int64_t column = 0;
    for (size_t i = 0; i <= weight; ++i) column += products.shares[(weight - i) * n + i];
    sum = 2 * sum + column;
  }
  return low_bits(sum, n);
}

// (A B)_rc = sum of A_rj B_jc
Integers matrix_share(const ProductShares& products, size_t n, uint64_t modulus) {
  Integers entries;
  for (size_t row = 0; row < n; ++row) {
    for (size_t column = 0; column < n; ++column) {
      int64_t sum = 0;
      for (size_t j = 0; j < n; ++j) sum += products.shares[(j * n + column) * n + row];
      entries.emplace_back(residue(sum, modulus));
    }
  }
  return entries;
}

std::vector<uint32_t> truth_table_share(const ProductShares& products,
                                        const std::vector<uint32_t>& table, size_t n, Isa isa) {
  // With each row written twice, a cyclic shift of it is contiguous.
  std::vector<uint32_t> doubled(2 * n * n);
  for (size_t i = 0; i < doubled.size(); ++i) doubled[i] = table[i / (2 * n) * n + i % n];
  return convolve(products.shares, doubled, n, isa);
}

}  // namespace reprise::hss
