#include "leviosa/audit.h"

namespace reprise::leviosa {
namespace {

// Both parties deal one mask for each repetition, of the block that fill() makes out of zeros.
template <class Fill>
WordStore deal_masks(Servers& servers, Degree degree, Fill fill) {
  const CodeParameters& parameters = servers.party().parameters();
  WordStore masks(parameters, parameters.repetitions);
  for (size_t i = 0; i < parameters.repetitions; ++i) {
    const Buffer<Element> block(parameters.width);
    fill(servers.party(), Vector(block));
    servers.deal(Who::kBoth, BlockKind::kMask, block, degree, masks.add());
  }
  return masks;
}

void add_randomly(const Field& field, Words sums, ConstVector word, Coins& challenge) {
  for (const Vector sum : sums) field.add_multiple(sum, word, challenge.draw());
}

bool is_zero(ConstVector block) {
  return std::all_of(block.begin(), block.end(), [](Element slot) { return slot == 0; });
}

}  // namespace

DegreeTest::DegreeTest(Servers& servers)
    : servers_(servers), sums_(deal_masks(servers, Degree::kSingle, [](Party& party, Vector block) {
        party.coins().draw(block);
      })) {}

// mask + sum of r_i word_i must be in L.
void DegreeTest::run(Words words, Coins& challenge) {
  Party& party = servers_.party();
  for (const Vector word : words) add_randomly(party.field(), sums_.all(), word, challenge);
  servers_.open(Flight::kTestOpening, Who::kBoth, sums_.all());
  for (const Vector sum : sums_.all()) {
    party.require(Check::kDegree, party.code().contains(sum, Degree::kSingle));
  }
}

EqualityTest::EqualityTest(Servers& servers)
    : servers_(servers), sums_(deal_masks(servers, Degree::kDouble, [](Party&, Vector) {})) {}

// mask + sum of r_i (product_i - reduced_i) must be in L', and hold the zero block.
void EqualityTest::run(Words products, Words reduced, Coins& challenge) {
  Party& party = servers_.party();
  for (size_t i = 0; i < products.size(); ++i) {
    party.field().subtract(products[i], reduced[i]);
    add_randomly(party.field(), sums_.all(), products[i], challenge);
  }
  servers_.open(Flight::kTestOpening, Who::kBoth, sums_.all());
  std::vector<Element> block(party.parameters().width);
  for (const Vector sum : sums_.all()) {
    party.code().decode(sum, block);
    party.require(Check::kEquality, party.code().contains(sum, Degree::kDouble) && is_zero(block));
  }
}

PermutationTest::PermutationTest(Servers& servers)
    : servers_(servers), sums_(deal_masks(servers, Degree::kDouble, [](Party& party, Vector block) {
        party.coins().draw(block.subspan(1));
        block[0] = party.field().negate(party.field().total(block));
      })) {}

// mask + sum of Encode(block i of r A) word_i must be in L', with slots that add up to r b.
void PermutationTest::run(Words words, const Constraints& constraints, Coins& challenge) {
  Party& party = servers_.party();
  const size_t width = party.parameters().width;
  std::vector<Element> weights;
  std::vector<Element> weights_word(sums_.all()[0].size());
  std::vector<Element> totals;
  for (const Vector sum : sums_.all()) {
    weights.assign(words.size() * width, 0);
    totals.push_back(constraints(challenge, weights));
    for (size_t i = 0; i < words.size(); ++i) {
      servers_.encode_public({&weights[i * width], width}, weights_word);
      party.field().add_product(sum, weights_word, words[i]);
    }
  }
  servers_.open(Flight::kTestOpening, Who::kBoth, sums_.all());
  std::vector<Element> block(width);
  for (size_t i = 0; i < totals.size(); ++i) {
    const Vector sum = sums_.all()[i];
    party.code().decode(sum, block);
    party.require(Check::kPermutation, party.code().contains(sum, Degree::kDouble) &&
                                           party.field().total(block) == totals[i]);
  }
}

}  // namespace reprise::leviosa
