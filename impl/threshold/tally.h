// Two ways to go on from shared totals, each below 2^width, without opening them. Both have
// ShamirMpc's security, and all parties call them together.
#pragma once

#include <optional>

#include "threshold/integers.h"

namespace reprise::threshold {

// Opens only the place of the largest total; the first, if several tie.
template <class F>
uint64_t open_winner(ShamirMpc<F>& mpc, Shares<F> totals, size_t width) {
  Shares<F> places(totals.size());
  for (size_t i = 0; i < places.size(); ++i) places[i] = F::of(i);
  while (totals.size() > 1) {
    // An odd one out meets itself.
    const auto every_other = [](const Shares<F>& all, size_t first) {
      Shares<F> some;
      for (size_t i = 0; i < all.size(); i += 2) {
        some.push_back(all[std::min(i + first, all.size() - 1)]);
      }
      return some;
    };
    const Shares<F> earlier = every_other(totals, 0);
    const Shares<F> later = every_other(totals, 1);
    const Shares<F> later_wins = SharedIntegers<F>::is_less(mpc, earlier, later, width);
    // max = earlier + [earlier < later] (later - earlier), and likewise its place
    const auto [gain, move] =
        mpc.multiply_each(later_wins * (later - earlier),
                          later_wins * (every_other(places, 1) - every_other(places, 0)));
    totals = earlier + gain;
    places = every_other(places, 0) + move;
  }
  return mpc.open(places).front().low_word();
}

// Opens the totals above `threshold`. Of the others it shows only that they are not.
template <class F>
std::vector<std::optional<uint64_t>> open_totals_above(ShamirMpc<F>& mpc, const Shares<F>& totals,
                                                       uint64_t threshold, size_t width) {
  const Shares<F> passes =
      SharedIntegers<F>::is_less(mpc, Values<F>(totals.size(), F::of(threshold)), totals, width);
  std::vector<std::optional<uint64_t>> shown;
  for (const uint64_t total : low_words(mpc.open(mpc.multiply(passes * totals)))) {
    shown.push_back(total == 0 ? std::nullopt : std::optional(total));
  }
  return shown;
}

}  // namespace reprise::threshold
