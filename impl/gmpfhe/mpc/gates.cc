#include "gmpfhe/mpc/gates.h"

#include <algorithm>
#include <stdexcept>

namespace reprise::gmpfhe {

Bits Gates::constant(Bits bits) const {
  for (uint64_t& word : bits.words) word = constant(word);
  return bits;
}

Bits Gates::invert(Bits bits) const {
  const uint64_t ones = constant(~uint64_t{0});
  for (uint64_t& word : bits.words) word ^= ones;
  return bits;
}

void Gates::make_triples() {
  if (unmade_ == 0) throw std::logic_error("a circuit has more gates than in its rehearsal");
  const size_t words = std::min(unmade_, bit_triples_per_call(mpc_, group_));
  stock_.push_back(make_bit_triples(mpc_, group_, words));
  unmade_ -= words;
}

void Gates::make_all_triples() {
  while (unmade_ > 0) make_triples();
}

BitTriples Gates::take_triples(size_t words) {
  BitTriples taken;
  while (taken.a.size() < words) {
    if (stock_.empty()) make_triples();
    const BitTriples& batch = stock_.front();
    const size_t size = std::min(words - taken.a.size(), batch.a.size() - taken_);
    for (const auto part : {&BitTriples::a, &BitTriples::b, &BitTriples::product}) {
      const uint64_t* from = (batch.*part).words.data() + taken_;
      (taken.*part).words.insert((taken.*part).words.end(), from, from + size);
    }
    taken_ += size;
    if (taken_ == batch.a.size()) {
      stock_.pop_front();
      taken_ = 0;
    }
  }
  return taken;
}

std::vector<Bits> Gates::and_each(std::span<const Bits> x, std::span<const Bits> y) {
  std::vector<Bits> products;
  size_t words = 0;
  for (const Bits& wire : x) words += products.emplace_back(wire.size()).size();
  (rehearsing_ ? unmade_ : and_words_) += words;
  if (rehearsing_) return products;

  const BitTriples triples = take_triples(words);
  Secrets<uint64_t> masked(2 * words);
  for (size_t wire = 0, at = 0; wire < x.size(); ++wire) {
    for (size_t i = 0; i < x[wire].size(); ++i, ++at) {
      masked[at] = x[wire].words[i] ^ triples.a.words[at];
      masked[words + at] = y[wire].words[i] ^ triples.b.words[at];
    }
  }
  mpc_.open_bits(group_, masked);
  for (size_t wire = 0, at = 0; wire < x.size(); ++wire) {
    for (size_t i = 0; i < x[wire].size(); ++i, ++at) {  // xy = ab ^ (x ^ a) y ^ a (y ^ b)
      products[wire].words[i] = triples.product.words[at] ^ (masked[at] & y[wire].words[i]) ^
                                (triples.a.words[at] & masked[words + at]);
    }
  }
  return products;
}

// majority(x, y, z) = (x ^ z)(y ^ z) ^ z
std::vector<Bits> Gates::majority_each(std::vector<Bits> x, std::vector<Bits> y,
                                       std::span<const Bits> z) {
  for (size_t i = 0; i < z.size(); ++i) {
    x[i] ^= z[i];
    y[i] ^= z[i];
  }
  std::vector<Bits> majorities = and_each(x, y);
  for (size_t i = 0; i < z.size(); ++i) majorities[i] ^= z[i];
  return majorities;
}

// c ? y : x = x ^ c (x ^ y)
Number Gates::select(const Bits& condition, Number if_zero, const Number& if_one) {
  Number differences = if_zero;
  for (size_t i = 0; i < if_one.size(); ++i) differences[i] ^= if_one[i];
  differences = and_each(differences, Number(differences.size(), condition));
  for (size_t i = 0; i < if_one.size(); ++i) if_zero[i] ^= differences[i];
  return if_zero;
}

}  // namespace reprise::gmpfhe
