// Authenticated triples: additive shares of a, b, c = a b, and of each times a shared key.
//
// It is secure with abort against one actively corrupt party.
//
//   TripleMaker maker(servers, most_blocks);
//   maker.make(triples);
#pragma once

#include "leviosa/outer.h"

namespace reprise::leviosa {

struct Triple {
  Element a;
  Element b;
  Element c;
  Element mac_a;
  Element mac_b;
  Element mac_c;
};

class TripleMaker {
 public:
  // For each block of w triples.
  static constexpr size_t kProducts = 4;

  static Outer::Capacity capacity(size_t most_blocks);

  // Draws the key, and proves that it is the same in every slot.
  TripleMaker(Servers& servers, size_t most_blocks);

  Element key_share() const { return outer_.share_of(key_)[0]; }

  // This party's shares, tested. It takes kProducts random OLEs for each block begun.
  void make(std::span<Triple> triples);

 private:
  Outer::BlockId random_input(Who owners);

  Outer outer_;
  Buffer<Element> drawn_;
  Buffer<Element> opened_;
  Outer::BlockId key_;
};

}  // namespace reprise::leviosa
