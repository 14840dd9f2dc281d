#include "leviosa/outer.h"

#include "leviosa/audit.h"

namespace reprise::leviosa {

Outer::Outer(Servers& servers, const Capacity& capacity)
    : servers_(servers),
      party_(servers.party()),
      field_(party_.field()),
      width_(party_.parameters().width),
      first_slot_(1 + capacity.combinations),
      wires_(first_slot_ + capacity.blocks * width_),
      words_(party_.parameters(), capacity.blocks),
      products_(party_.parameters(), capacity.products) {
  wires_[kOne] = party_.id() == 0 ? 1 : 0;
}

size_t Outer::memory_bytes(const Field& field, const CodeParameters& parameters,
                           const Capacity& capacity) {
  const size_t masks = 3 * parameters.repetitions;
  return WordStore::memory_bytes(parameters, capacity.blocks + capacity.products + masks) +
         Servers::memory_bytes(field, parameters, capacity.blocks + masks) +
         3 * sizeof(Element) * capacity.blocks * parameters.width +
         3 * sizeof(Combination) * capacity.combinations;
}

// This party's share of the next block, as zeros.
Vector Outer::next_share() {
  const Wire first = slot(words_.all().size(), 0);
  if (first + width_ > wires_.size()) throw std::logic_error("too many blocks");
  std::fill_n(&wires_[first], width_, 0);
  return wires_.subspan(first, width_);
}

Outer::BlockId Outer::deal_next(Who dealers, BlockKind purpose) {
  const BlockId block = words_.all().size();
  servers_.deal(dealers, purpose, share_of(block), Degree::kSingle, words_.add());
  return block;
}

// Input: each owner sends the servers a random word of L for its block.
Outer::BlockId Outer::input(Who owners, ConstVector values) {
  std::copy(values.begin(), values.end(), next_share().begin());
  return deal_next(owners, BlockKind::kInput);
}

// Additions are local: <u x + v y> = u <x> + v <y>.
Outer::Wire Outer::combine(Term first, Term second) {
  combinations_.push_back({first, second});
  const Wire wire = combinations_.size();
  if (wire >= first_slot_) throw std::logic_error("too many combinations");
  wires_[wire] = field_.add(field_.multiply(wires_[first.wire], first.factor),
                            field_.multiply(wires_[second.wire], second.factor));
  return wire;
}

// Rearranging: each client encodes its shares in their new slots. The permutation test checks it.
Outer::BlockId Outer::wire_up(std::span<const Wire> sources) {
  std::transform(sources.begin(), sources.end(), next_share().begin(),
                 [&](Wire source) { return wires_[source]; });
  const BlockId block = deal_next(Who::kBoth, BlockKind::kWired);
  wirings_.push_back({block, {sources.begin(), sources.end()}});
  return block;
}

// Multiplication: server j has left_j right_j, and together those are a word of L'.
Outer::BlockId Outer::multiply(std::span<const Product> products) {
  std::vector<Vector> left;
  std::vector<Vector> right;
  for (const Product& product : products) {
    left.push_back(words_.all()[product.left]);
    right.push_back(words_.all()[product.right]);
    products_.add();
  }
  const Words results = products_.all().last(products.size());
  servers_.deliver();
  servers_.multiply(left, right, results);

  // Degree reduction. Decoding is linear, so it turns shares of a word into shares of its block.
  const BlockId first = words_.all().size();
  for (const Vector result : results) {
    party_.code().decode(result, next_share());
    const BlockId block = deal_next(Who::kBoth, BlockKind::kReduced);
    reduced_.push_back(words_.all()[block]);
  }
  return first;
}

// The challenge is tossed only after every word and mask is with the servers.
void Outer::test() {
  DegreeTest degree(servers_);
  std::optional<EqualityTest> equality;
  std::optional<PermutationTest> permutation;
  if (!reduced_.empty()) equality.emplace(servers_);
  if (!wirings_.empty()) permutation.emplace(servers_);
  servers_.deliver();

  Coins challenge(field_, party_.toss());
  degree.run(words_.all().subspan(tested_blocks_), challenge);
  if (equality) equality->run(products_.all(), reduced_, challenge);
  if (permutation) {
    permutation->run(
        words_.all(), [&](Coins& coins, Vector weights) { return weigh_wiring(coins, weights); },
        challenge);
  }
  tested_blocks_ = words_.all().size();
  products_.keep_first(0);
  reduced_.clear();
  wirings_.clear();
}

// Each slot of a wired block, less its source, is zero. The matrix is never written down: a
// source's weight flows back through the combinations to the slots and the constant that they are
// made of.
Element Outer::weigh_wiring(Coins& challenge, Vector weights) const {
  std::vector<Element> of_combinations(first_slot_);
  const auto add = [&](Wire wire, Element weight) {
    Element& sum = wire < first_slot_ ? of_combinations[wire] : weights[wire - first_slot_];
    sum = field_.add(sum, weight);
  };
  std::vector<Element> r(width_);
  for (const Wiring& wiring : wirings_) {
    challenge.draw(r);
    field_.subtract(weights.subspan(wiring.block * width_, width_), r);
    for (size_t i = 0; i < wiring.sources.size(); ++i) add(wiring.sources[i], r[i]);
  }
  for (Wire wire = combinations_.size(); wire > kOne; --wire) {
    for (const Term& term : {combinations_[wire - 1].first, combinations_[wire - 1].second}) {
      add(term.wire, field_.multiply(of_combinations[wire], term.factor));
    }
  }
  return field_.negate(of_combinations[kOne]);
}

// Output: the servers send their entries, which must be a word of L.
void Outer::output(Who recipients, std::span<const Output> outputs, Vector values) {
  if (tested_blocks_ != words_.all().size()) throw std::logic_error("an output before the tests");
  std::vector<Vector> words;
  for (const Output& output : outputs) {
    words.push_back(words_.all()[output.block]);
    if (output.mask) field_.subtract(words.back(), words_.all()[*output.mask]);
  }
  servers_.open(Flight::kOutput, recipients, words);
  if (!includes(recipients, party_.id())) return;
  for (size_t i = 0; i < words.size(); ++i) {
    party_.require(Check::kMembership, party_.code().contains(words[i], Degree::kSingle));
    party_.code().decode(words[i], values.subspan(i * width_, width_));
  }
}

void Outer::keep_first(size_t blocks) {
  if (tested_blocks_ != words_.all().size()) throw std::logic_error("blocks left untested");
  words_.keep_first(blocks);
  tested_blocks_ = blocks;
  combinations_.clear();
}

}  // namespace reprise::leviosa
