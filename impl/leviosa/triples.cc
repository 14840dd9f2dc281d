#include "leviosa/triples.h"

namespace reprise::leviosa {
namespace {

constexpr size_t kKeyBlocks = 2;

}  // namespace

// a and b, and for each product its reduced block and its mask.
Outer::Capacity TripleMaker::capacity(size_t most_blocks) {
  return {kKeyBlocks + (2 + 2 * kProducts) * most_blocks, kProducts * most_blocks};
}

TripleMaker::TripleMaker(Servers& servers, size_t most_blocks)
    : outer_(servers, capacity(most_blocks)),
      drawn_(servers.party().parameters().width),
      opened_(kProducts * most_blocks * drawn_.size()) {
  const Outer::Wire key = outer_.slot(random_input(Who::kBoth), 0);
  key_ = outer_.wire_up(std::vector<Outer::Wire>(drawn_.size(), key));
  outer_.test();
}

Outer::BlockId TripleMaker::random_input(Who owners) {
  if (!includes(owners, outer_.party().id())) return outer_.input(owners, {});
  outer_.party().coins().draw(drawn_);
  return outer_.input(owners, drawn_);
}

// No value changes its slot, so every operand is a block that the servers already hold.
void TripleMaker::make(std::span<Triple> triples) {
  const size_t width = drawn_.size();
  const size_t blocks = divide_up(triples.size(), width);
  outer_.keep_first(kKeyBlocks);

  std::vector<Outer::Product> factors;  // a and b
  factors.reserve(blocks);
  for (size_t i = 0; i < blocks; ++i) {
    factors.push_back({random_input(Who::kBoth), random_input(Who::kBoth)});
  }
  // c = a b, mac_a = key a and mac_b = key b. Then mac_c = mac_a b.
  std::vector<Outer::Product> layer = factors;
  for (const Outer::Product& ab : factors) layer.push_back({key_, ab.left});
  for (const Outer::Product& ab : factors) layer.push_back({key_, ab.right});
  const Outer::BlockId first = outer_.multiply(layer);  // all c, all mac_a, all mac_b
  layer.clear();
  for (size_t i = 0; i < blocks; ++i) layer.push_back({first + blocks + i, factors[i].right});
  outer_.multiply(layer);  // and next to them, all mac_c

  // Party 0's shares are masks of its choice, and party 1 learns the rest.
  std::vector<Outer::Output> outputs;
  outputs.reserve(kProducts * blocks);
  for (size_t i = 0; i < kProducts * blocks; ++i) {
    outputs.push_back({first + i, random_input(Who::kParty0)});
  }
  outer_.test();
  outer_.output(Who::kParty1, outputs, opened_);

  for (size_t block = 0; block < blocks; ++block) {
    const ConstVector a = outer_.share_of(factors[block].left);
    const ConstVector b = outer_.share_of(factors[block].right);
    std::array<ConstVector, kProducts> products;
    for (size_t kind = 0; kind < kProducts; ++kind) {
      const size_t index = kind * blocks + block;
      products[kind] = outer_.party().id() == 0
                           ? outer_.share_of(*outputs[index].mask)
                           : ConstVector(opened_.subspan(index * width, width));
    }
    for (size_t i = 0; i < std::min(width, triples.size() - block * width); ++i) {
      triples[block * width + i] = {a[i],           b[i],           products[0][i],
                                    products[1][i], products[2][i], products[3][i]};
    }
  }
}

}  // namespace reprise::leviosa
