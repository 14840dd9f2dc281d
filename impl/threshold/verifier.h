// Checks all that has been dealt and multiplied since the last check, with traffic logarithmic in
// their number: Goyal and Song, "Malicious Security Comes Free in Honest-Majority MPC".
//
// A cheat passes with probability at most (2 * log2(products) + 2) / |F|, below 2^-49 here.
//
// Tell it of each sharing and product as it is made, and call verify() before any opening.
#pragma once

#include "net/coin_toss.h"
#include "threshold/shamir.h"

namespace reprise::threshold {

template <class F>
class Verifier {
 public:
  // Memory stays flat if verify() is called once this many shares are waiting.
  static constexpr size_t kCapacity = 2 * kMiB / sizeof(F);

  Verifier(Shamir<F>& shamir, net::CoinToss& coins) : shamir_(shamir), coins_(coins) {}

  void expect_sharings(const Shares<F>& shares) { append(sharings_, shares); }
  void expect_products(const Products<F>& products, const Shares<F>& results);
  bool is_full() const { return left_.size() + sharings_.size() >= kCapacity; }

  // Reveals nothing, and aborts if anything is wrong.
  void verify();

 private:
  struct Gate {
    size_t lanes;
    size_t terms;
  };

  F merge_products(Prg& challenges);
  F halve(const F& claim);

  Shamir<F>& shamir_;
  net::CoinToss& coins_;
  Shares<F> sharings_;
  std::vector<Gate> gates_;
  Shares<F> left_;  // every gate's factors, term after term
  Shares<F> right_;
  Shares<F> results_;
};

}  // namespace reprise::threshold
