#include "leviosa/active_ole.h"

#include "leviosa/audit.h"

namespace reprise::leviosa {

ActiveOle::ActiveOle(Servers& servers, size_t most_blocks)
    : servers_(servers),
      words_(servers.party().parameters(), 3 * most_blocks),
      block_(servers.party().parameters().width) {}

size_t ActiveOle::memory_bytes(const Field& field, const CodeParameters& parameters,
                               size_t most_blocks) {
  const size_t words = 3 * most_blocks + parameters.repetitions;
  return WordStore::memory_bytes(parameters, words) +
         Servers::memory_bytes(field, parameters, words);
}

void ActiveOle::deal(Who dealer, ConstVector values, size_t blocks, Degree degree) {
  for (size_t i = 0; i < blocks; ++i) {
    const size_t size = std::min(values.size(), block_.size());
    std::fill(std::copy_n(values.begin(), size, block_.begin()), block_.end(), 0);
    values = values.subspan(size);
    servers_.deal(dealer, BlockKind::kInput, block_, degree, words_.add());
  }
}

// B is a whole word of L', or the result would give away a. It needs no test: with A and X in L,
// the result is in L' just if B is.
Words ActiveOle::run(ConstVector a, ConstVector b, ConstVector x, size_t count) {
  const size_t blocks = divide_up(count, block_.size());
  words_.keep_first(0);
  deal(Who::kParty0, a, blocks, Degree::kSingle);
  deal(Who::kParty1, x, blocks, Degree::kSingle);
  deal(Who::kParty0, b, blocks, Degree::kDouble);
  DegreeTest degree(servers_);
  servers_.deliver();

  const Words words = words_.all();
  Coins challenge(servers_.party().field(), servers_.party().toss());
  degree.run(words.first(2 * blocks), challenge);
  // Server j gives the receiver A_j X_j + B_j, which is a word of L' for the block a x + b.
  servers_.evaluate(words.first(blocks), words.last(blocks), words.subspan(blocks, blocks));
  return words.subspan(blocks, blocks);
}

void ActiveOle::send(ConstVector a, ConstVector b) { run(a, b, {}, a.size()); }

void ActiveOle::receive(ConstVector x, Vector results) {
  Party& party = servers_.party();
  for (const Vector word : run({}, {}, x, x.size())) {
    party.require(Check::kMembership, party.code().contains(word, Degree::kDouble));
    party.code().decode(word, block_);
    const size_t size = std::min(results.size(), block_.size());
    std::copy_n(block_.begin(), size, results.begin());
    results = results.subspan(size);
  }
}

}  // namespace reprise::leviosa
