// The outer protocol: two clients compute on blocks, with the help of the virtual servers.
//
// The clients hold additive shares of every wire, and the servers a word for every block. Both
// parties make the same calls: inputs, then layers of combine(), wire_up() and multiply(), then
// test(), and only then output().
//
// It is secure with abort against one actively corrupt party.
#pragma once

#include "leviosa/servers.h"

namespace reprise::leviosa {

class Outer {
 public:
  using BlockId = size_t;
  using Wire = size_t;

  struct Capacity {
    size_t blocks;  // of every kind
    size_t products;
    size_t combinations = 0;
  };
  struct Term {
    Wire wire;
    Element factor;
  };
  struct Product {
    BlockId left;
    BlockId right;
  };
  // The recipient learns block - mask. The servers subtract, since no slot moves.
  struct Output {
    BlockId block;
    std::optional<BlockId> mask{};
  };

  static constexpr Wire kOne = 0;

  Outer(Servers& servers, const Capacity& capacity);

  static size_t memory_bytes(const Field& field, const CodeParameters& parameters,
                             const Capacity& capacity);

  Party& party() { return party_; }
  Wire slot(BlockId block, size_t index) const { return first_slot_ + block * width_ + index; }
  ConstVector share_of(BlockId block) const { return wires_.subspan(slot(block, 0), width_); }

  // The sum of the owners' values, padded with zeros. A party that is no owner passes none.
  BlockId input(Who owners, ConstVector values);
  Wire combine(Term first, Term second);
  // Copies of up to w wires, padded with zeros.
  BlockId wire_up(std::span<const Wire> sources);
  // Returns the first of the reduced blocks, which follow one another.
  BlockId multiply(std::span<const Product> products);

  // Covers all since the last test.
  void test();
  // Uses up the blocks' words. The recipient gets w values for each.
  void output(Who recipients, std::span<const Output> outputs, Vector values);

  // After a test: keeps that many blocks, and frees the rest and all combinations.
  void keep_first(size_t blocks);

 private:
  struct Combination {
    Term first;
    Term second;
  };
  struct Wiring {
    BlockId block;
    std::vector<Wire> sources;
  };

  Vector next_share();
  BlockId deal_next(Who dealers, BlockKind purpose);
  Element weigh_wiring(Coins& challenge, Vector weights) const;

  Servers& servers_;
  Party& party_;
  Field field_;
  size_t width_;
  Wire first_slot_;  // after kOne and the combinations
  Buffer<Element> wires_;
  WordStore words_;
  std::vector<Combination> combinations_;

  // What the next test covers.
  size_t tested_blocks_ = 0;
  WordStore products_;
  std::vector<Vector> reduced_;
  std::vector<Wiring> wirings_;
};

}  // namespace reprise::leviosa
