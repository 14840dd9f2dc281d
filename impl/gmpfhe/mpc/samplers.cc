#include "gmpfhe/mpc/samplers.h"

#include <algorithm>

#include "gmpfhe/mpc/conversions.h"
#include "gmpfhe/mpc/gates.h"

namespace reprise::gmpfhe {
namespace {

constexpr size_t kMagnitudeBits = GaussianTable::kMagnitudeBits;

uint64_t repeated(uint64_t lowest_bit) { return -(lowest_bit & 1); }

// Figure 2, with cumulative thresholds: the magnitude counts the tails that x is below. A tail's
// leading zeros cost nothing, since all comparisons share one test for x's leading zeros.
Number by_thresholds(Gates& gates, const GaussianTable& table, const Number& x) {
  const std::vector<uint64_t>& tails = table.tails();
  const size_t words = x[0].size();
  const Bits zero(words);
  std::vector<Bits> below(tails.size(), zero);
  std::vector<Bits> top_is_zero = {gates.invert(zero)};  // entry k is for the top k bits

  for (size_t bit = 0; bit < x.size(); ++bit) {
    std::vector<Bits> tail_bits;
    std::vector<Bits> so_far;
    for (size_t i = 0; i < tails.size() && tails[i] >> bit != 0; ++i) {
      tail_bits.emplace_back(words, gates.constant(repeated(tails[i] >> bit)));
      so_far.push_back(std::move(below[i]));
    }
    std::vector<Bits> inverted(so_far.size(), gates.invert(x[bit]));
    inverted.push_back(gates.invert(x[x.size() - 1 - bit]));
    so_far.push_back(top_is_zero.back());
    tail_bits.push_back(zero);
    std::vector<Bits> next = gates.majority_each(std::move(inverted), std::move(so_far), tail_bits);
    top_is_zero.push_back(std::move(next.back()));
    std::move(next.begin(), next.end() - 1, below.begin());
  }
  std::vector<Bits> fits;
  fits.reserve(tails.size());
  for (const uint64_t tail : tails) fits.push_back(top_is_zero[x.size() - std::bit_width(tail)]);
  below = gates.and_each(below, fits);

  // The comparisons are ones and then zeros, so counting them is linear.
  Number magnitude(kMagnitudeBits, zero);
  for (size_t i = 0; i < below.size(); ++i) {
    for (size_t bit = 0; bit < kMagnitudeBits; ++bit) {
      if (((i ^ (i + 1)) >> bit & 1) != 0) magnitude[bit] ^= below[i];
    }
  }
  return magnitude;
}

// A wire for each value of `number`.
std::vector<Bits> one_hot(Gates& gates, std::span<const Bits> number) {
  std::vector<Bits> wires = {gates.invert(Bits(number[0].size()))};
  for (const Bits& bit : number) {
    const size_t size = wires.size();
    std::vector<Bits> with_bit =
        gates.and_each(std::span(wires).first(size - 1), std::vector<Bits>(size - 1, bit));
    Bits last = bit;  // the products sum to the bit
    for (const Bits& product : with_bit) last ^= product;
    with_bit.push_back(std::move(last));
    for (size_t i = 0; i < size; ++i) {
      wires[i] ^= with_bit[i];
      wires.push_back(std::move(with_bit[i]));
    }
  }
  return wires;
}

// Walker's alias method: x = (bin, u), and magnitude = u < threshold[bin] ? bin : alias[bin].
Number by_alias(Gates& gates, const GaussianTable& table, const Number& x) {
  const Number bin(x.begin(), x.begin() + kMagnitudeBits);
  const std::vector<Bits> is_bin = one_hot(gates, bin);
  const auto look_up = [&](uint64_t GaussianTable::Bin::* field, size_t bit) {
    Bits entry(x[0].size());
    for (size_t i = 0; i < is_bin.size(); ++i) {
      if ((table.bins()[i].*field >> bit & 1) != 0) entry ^= is_bin[i];
    }
    return entry;
  };
  std::vector<Bits> below = {Bits(x[0].size())};
  for (size_t bit = 0; kMagnitudeBits + bit < x.size(); ++bit) {
    below = gates.majority_each({gates.invert(x[kMagnitudeBits + bit])},
                                {look_up(&GaussianTable::Bin::threshold, bit)}, below);
  }
  Number alias;
  while (alias.size() < kMagnitudeBits)
    alias.push_back(look_up(&GaussianTable::Bin::alias, alias.size()));
  return gates.select(below[0], std::move(alias), bin);
}

// For each of `count` numbers in turn, `words` words in which only the bit at that number is set.
Bits unit_vectors(Gates& gates, std::span<const Bits> numbers, size_t count, size_t words) {
  std::vector<Bits> agreements;
  for (size_t bit = 0; bit < numbers.size(); ++bit) {
    Bits where_clear(words);
    for (size_t place = 0; place < 64 * words; ++place) {
      where_clear.words[place / 64] |= (~place >> bit & 1) << place % 64;
    }
    Bits& agreement = agreements.emplace_back(count * words);
    for (size_t i = 0; i < agreement.size(); ++i) {
      agreement.words[i] =
          repeated(numbers[bit].at(i / words)) ^ gates.constant(where_clear.words[i % words]);
    }
  }
  while (agreements.size() > 1) {
    const size_t pairs = agreements.size() / 2;
    std::vector<Bits> both =
        gates.and_each(std::span(agreements).first(pairs), std::span(agreements).last(pairs));
    if (agreements.size() % 2 != 0) both.push_back(std::move(agreements[pairs]));
    agreements = std::move(both);
  }
  return std::move(agreements[0]);
}

// Figure 3. A place is a word and a bit in it, so one AND of the two tells whether it is j.
Bits shuffle_ones(Gates& gates, const Number& j, size_t weight, size_t words) {
  const size_t word_words = words_for(words);
  const Bits is_bit = unit_vectors(gates, std::span(j).first(6), weight, 1);
  const Bits is_word = unit_vectors(gates, std::span(j).subspan(6), weight, word_words);
  std::vector<Bits> bit_matches;
  std::vector<Bits> word_matches(weight, Bits(words));
  Bits vector(words);
  for (size_t i = 0; i < weight; ++i) {
    bit_matches.emplace_back(words, is_bit.words[i]);
    for (size_t word = 0; word < words; ++word) {
      word_matches[i].words[word] = repeated(is_word.at(64 * i * word_words + word));
    }
    vector.words[i / 64] |= gates.constant(uint64_t{1} << i % 64);
  }
  const std::vector<Bits> is_j = gates.and_each(bit_matches, word_matches);

  // Entry i is always 1 when its turn comes, so a swap reads entry j and sets it.
  for (size_t i = 0; i < weight; ++i) {
    const Bits old = gates.and_of(is_j[i], vector);
    uint64_t sum = 0;
    for (const uint64_t word : old.words) sum ^= word;
    vector ^= old ^ is_j[i];
    vector.words[i / 64] ^= (vector.at(i) ^ (std::popcount(sum) & 1U)) << i % 64;
  }
  return vector;
}

}  // namespace

GaussianCoins draw_gaussian_coins(AdditiveMpc& mpc, const GaussianTable& table, size_t count) {
  GaussianCoins coins{{}, mpc.random_bits(words_for(count))};
  while (coins.uniform.size() < table.bits()) {
    coins.uniform.push_back(mpc.random_bits(words_for(count)));
  }
  return coins;
}

WeightedBits sample_gaussian(AdditiveMpc& mpc, const GaussianTable& table,
                             const GaussianCoins& coins, size_t* and_words) {
  Gates gates(mpc, mpc.everyone());
  const auto circuit = mpc.variant() == Variant::kPaper ? by_thresholds : by_alias;
  Number magnitude = gates.run([&] { return circuit(gates, table, coins.uniform); });
  if (and_words != nullptr) *and_words += gates.and_words();

  // In ones' complement the sign costs no gate.
  for (Bits& wire : magnitude) wire ^= coins.sign;
  magnitude.push_back(coins.sign);
  return {std::move(magnitude), {1, 2, 4, 8, 16, -31}};
}

WeightCoins draw_weight_coins(AdditiveMpc& mpc, size_t length, size_t weight) {
  WeightCoins coins{length, Shares(weight), mpc.random_bits(words_for(length))};
  for (size_t i = 0; i < weight; ++i) {
    coins.distances[i] = mpc.random_shares(Modulus(length - i), 1)[0];
  }
  return coins;
}

// Figure 3: start from `weight` ones, swap entry i with entry j = i + distance, and give signs.
WeightedBits sample_fixed_weight(AdditiveMpc& mpc, const WeightCoins& coins) {
  const size_t weight = coins.distances.size();
  const size_t width = std::max<size_t>(std::bit_width(coins.length), 7);
  std::vector<uint64_t> swaps(weight);
  std::vector<uint64_t> moduli(weight);
  for (size_t i = 0; i < weight; ++i) {
    swaps[i] = i;
    moduli[i] = coins.length - i;
  }
  const Number distances = residues_to_bits(mpc, mpc.everyone(), to_wires(moduli, width),
                                            to_wires(coins.distances, width));

  Gates gates(mpc, mpc.everyone());
  return gates.run([&] {
    Number i = to_wires(swaps, width);
    for (Bits& wire : i) wire = gates.constant(wire);
    Number j = add(gates, distances, i);
    j.pop_back();
    const Bits nonzero = shuffle_ones(gates, j, weight, coins.signs.size());
    return WeightedBits{{nonzero, gates.and_of(nonzero, coins.signs)}, {1, -2}};
  });
}

}  // namespace reprise::gmpfhe
