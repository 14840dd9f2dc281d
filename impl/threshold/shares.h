// Vectors of field elements, and all that a party can do to its Shamir shares alone.
//
// Every protocol here works on whole vectors, one lane for each instance. A public value is its own
// share at every party, so it mixes freely with shares.
#pragma once

#include <span>
#include <vector>

#include "core/random.h"
#include "core/secrets.h"

namespace reprise::threshold {

template <class F>
using Values = Secrets<F>;

template <class F>
using Shares = Values<F>;

// Shared numbers, as one vector of lanes for each bit, lowest first.
template <class F>
using SharedBits = std::vector<Shares<F>>;

template <class F>
Values<F> operator+(Values<F> a, const Values<F>& b) {
  for (size_t i = 0; i < a.size(); ++i) a[i] = a[i] + b[i];
  return a;
}

template <class F>
Values<F> operator-(Values<F> a, const Values<F>& b) {
  for (size_t i = 0; i < a.size(); ++i) a[i] = a[i] - b[i];
  return a;
}

template <class F>
Values<F> operator-(Values<F> a) {
  for (F& element : a) element = -element;
  return a;
}

template <class F>
Values<F> operator+(Values<F> a, const F& constant) {
  for (F& element : a) element = element + constant;
  return a;
}

template <class F>
Values<F> operator-(const F& constant, Values<F> a) {
  return -std::move(a) + constant;
}

template <class F>
Values<F> operator*(const F& constant, Values<F> a) {
  for (F& element : a) element = constant * element;
  return a;
}

// Each lane times its own public factor.
template <class F>
Shares<F> scaled(Shares<F> shares, const Values<F>& factors) {
  for (size_t i = 0; i < shares.size(); ++i) shares[i] = shares[i] * factors[i];
  return shares;
}

template <class F>
Values<F> slice(const Values<F>& all, size_t first, size_t count) {
  const std::span<const F> part = std::span(all).subspan(first, count);
  return {part.begin(), part.end()};
}

template <class F>
void append(Values<F>& all, const Values<F>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

template <class F>
Values<F> sample(Prg& prg, size_t count) {
  Values<F> values(count);
  F::sample(prg, values);
  return values;
}

template <class F>
Values<F> elements_of(std::span<const uint64_t> integers) {
  Values<F> values(integers.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = F::of(integers[i]);
  return values;
}

template <class F>
std::vector<uint64_t> low_words(const Values<F>& values) {
  std::vector<uint64_t> words(values.size());
  for (size_t i = 0; i < words.size(); ++i) words[i] = values[i].low_word();
  return words;
}

template <class F>
Values<uint8_t> encode(const Values<F>& values) {
  Values<uint8_t> bytes(values.size() * F::kBytes);
  for (size_t i = 0; i < values.size(); ++i) values[i].encode(&bytes[i * F::kBytes]);
  return bytes;
}

template <class F>
Values<F> decode(Bytes bytes) {
  Values<F> values(bytes.size() / F::kBytes);
  for (size_t i = 0; i < values.size(); ++i) values[i] = F::decode(&bytes[i * F::kBytes]);
  return values;
}

// What a * b + c * d makes of shares: a note for ShamirMpc::multiply, which computes a whole sum
// for the traffic of one product. It points to its factors, so it must not outlive them.
template <class F>
struct Products {
  struct Term {
    const Shares<F>* left;
    const Shares<F>* right;
  };
  std::vector<Term> terms;

  size_t lanes() const { return terms.front().left->size(); }

  friend Products operator+(Products a, const Products& b) {
    a.terms.insert(a.terms.end(), b.terms.begin(), b.terms.end());
    return a;
  }
};

template <class F>
Products<F> operator*(const Shares<F>& left, const Shares<F>& right) {
  return {{{&left, &right}}};
}

}  // namespace reprise::threshold
