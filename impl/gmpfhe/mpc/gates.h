// Boolean circuits on XOR shares, a layer at a time.
//
// XOR is local, and an AND spends a triple and opens two masked bits. Passively secure against
// all parties but one.
//
//   Gates gates(mpc, mpc.everyone());
//   const Bits xy = gates.run([&] { return gates.and_of(x, y); });
#pragma once

#include <deque>

#include "gmpfhe/mpc/bit_triples.h"

namespace reprise::gmpfhe {

class Gates {
 public:
  Gates(AdditiveMpc& mpc, PartyRange group) : mpc_(mpc), group_(group) {}

  // Runs circuit(), whose gates may not depend on the values. A rehearsal without the network
  // comes first, so that triples are made in large batches and none is left over.
  template <class Circuit>
  auto run(Circuit circuit) {
    rehearse(circuit);
    return circuit();
  }

  // The same in steps, for a caller that wants all triples made before its inputs are known.
  template <class Circuit>
  void rehearse(Circuit circuit) {
    rehearsing_ = true;
    circuit();
    rehearsing_ = false;
  }
  void make_all_triples();

  // Words of AND gates so far.
  size_t and_words() const { return and_words_; }

  // Our share of a public word.
  uint64_t constant(uint64_t word) const { return mpc_.id() == group_.first ? word : 0; }
  Bits constant(Bits bits) const;
  Bits invert(Bits bits) const;

  // x[i] & y[i] for every i, in one round.
  std::vector<Bits> and_each(std::span<const Bits> x, std::span<const Bits> y);
  Bits and_of(const Bits& x, const Bits& y) { return std::move(and_each({&x, 1}, {&y, 1})[0]); }

  // One AND each. A ripple of these adds or compares.
  std::vector<Bits> majority_each(std::vector<Bits> x, std::vector<Bits> y,
                                  std::span<const Bits> z);
  // if_one where `condition` is set, and if_zero elsewhere.
  Number select(const Bits& condition, Number if_zero, const Number& if_one);

 private:
  void make_triples();
  BitTriples take_triples(size_t words);

  AdditiveMpc& mpc_;
  PartyRange group_;
  bool rehearsing_ = false;
  size_t and_words_ = 0;
  size_t unmade_ = 0;  // words that the rehearsals counted
  std::deque<BitTriples> stock_;
  size_t taken_ = 0;  // of the first batch in stock
};

}  // namespace reprise::gmpfhe
