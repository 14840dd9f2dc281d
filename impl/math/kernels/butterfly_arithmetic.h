// Three ways to compute the NTT's butterflies. Each has
//
//   enter(words), leave(values)     from words below p to its own lazy form, and back
//   split(x, y, t, is_first)        (x + t y, x - t y)
//   merge(x, y, t, is_lazy)         (x + y, (x - y) t)
//   times(x, t)
//
// A pass is up to three stages. `is_first` marks a pass's first butterfly, and a merge that
// `is_lazy` is followed in its pass by one that is not.
#pragma once

#include <bit>

#include "math/goldilocks.h"
#include "math/kernels/reals.h"
#include "math/kernels/shoup.h"

namespace reprise::math::kernels {

template <class L>
struct Twiddle {
  L value;
  L quotient;
};

// Harvey's, on 32-bit lanes for p < 2^30 and on 64-bit ones for p < 2^61. With B the bound on
// Shoup's product, values stay below 2B on the way down and below B on the way up.
template <class L>
class OnIntegers {
 public:
  using Lanes = L;

  explicit OnIntegers(uint64_t prime)
      : prime_(simd::repeat<L>(prime)), bound_(simd::repeat<L>(kShoupSlack<L> * prime)) {}

  static L enter(L words) { return words; }
  L leave(L x) const {
    x = simd::reduced(x, bound_);
    if constexpr (kShoupSlack<L> == 4) x = simd::reduced<L>(x, prime_ + prime_);
    return simd::reduced(x, prime_);
  }
  L times(L x, const Twiddle<L>& t) const { return shoup_product(x, t.value, t.quotient, prime_); }
  void split(L& x, L& y, const Twiddle<L>& t, bool /*is_first*/) const {
    const L product = times(y, t);
    x = simd::reduced(x, bound_);
    y = x + bound_ - product;
    x += product;
  }
  void merge(L& x, L& y, const Twiddle<L>& t, bool /*is_lazy*/) const {
    const L difference = x + bound_ - y;
    x = simd::reduced<L>(x + y, bound_);
    y = times(difference, t);
  }

 private:
  L prime_;
  L bound_;
};

// On doubles, for p < 2^50. Twiddles are centred, so a factor y below 4p gives a product below
// p (1/2 + |y| / 32p) in magnitude.
//
// On the way down, only a pass's first value reaches its outputs unmultiplied. With that one
// reduced they are below 2.4p, and two more stages leave factors below 3.6p. On the way up sums
// double, so every other stage reduces them.
template <class Words>
class OnReals {
 public:
  using Lanes = simd::Lanes<double, simd::kWidth<Words>>;
  using L = Lanes;

  explicit OnReals(uint64_t prime)
      : reals_(static_cast<double>(prime)), prime_(simd::repeat<Words>(prime)) {}

  // Next to 1.5 * 2^52, a double's lowest bits are an integer's.
  static L enter(L words) { return L(Words(words) | Words(shift())) - shift(); }
  L leave(L x) const {
    return L(simd::reduced<Words>(Words(reals_.reduce(x) + shift()) + (prime_ - Words(shift())),
                                  prime_));
  }
  L times(L x, const Twiddle<L>& t) const {
    return reals_.remainder(x, t.value, reals_.rounded_product(x, t.quotient));
  }
  void split(L& x, L& y, const Twiddle<L>& t, bool is_first) const {
    const L product = times(y, t);
    if (is_first) x = reals_.reduce(x);
    y = x - product;
    x += product;
  }
  void merge(L& x, L& y, const Twiddle<L>& t, bool is_lazy) const {
    const L difference = x - y;
    x = is_lazy ? x + y : reals_.reduce(x + y);
    y = times(difference, t);
  }

 private:
  static L shift() { return simd::repeat<L>(0x1.8p52); }

  Reals<L> reals_;
  Words prime_;
};

// Modulo 2^64 - 2^32 + 1 a word has no room to spare, so values stay reduced.
class OnGoldilocks {
 public:
  using Lanes = uint64_t;
  using L = Lanes;

  static L enter(L words) { return words; }
  static L leave(L x) { return x; }
  static L times(L x, const Twiddle<L>& t) { return reduce_goldilocks(Wide{x} * t.value); }
  void split(L& x, L& y, const Twiddle<L>& t, bool /*is_first*/) const {
    const L product = times(y, t);
    y = prime_.subtract(x, product);
    x = prime_.add(x, product);
  }
  void merge(L& x, L& y, const Twiddle<L>& t, bool /*is_lazy*/) const {
    const L difference = prime_.subtract(x, y);
    x = prime_.add(x, y);
    y = times(difference, t);
  }

 private:
  Modulus prime_{kGoldilocks};
};

}  // namespace reprise::math::kernels
