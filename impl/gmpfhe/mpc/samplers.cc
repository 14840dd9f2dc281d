#include "gmpfhe/mpc/samplers.h"

#include <algorithm>

#include "gmpfhe/mpc/conversions.h"
#include "gmpfhe/mpc/gates.h"

namespace reprise::gmpfhe {
namespace {

constexpr size_t kMagnitudeBits = GaussianTable::kMagnitudeBits;

uint64_t repeated(uint64_t lowest_bit) { return -(lowest_bit & 1); }

// [x < t] for each public t, by a comparator of its own. From the lowest bit up,
// below = majority(!x_k, t_k, below). Up to t's lowest one that takes no gate.
std::vector<Bits> compare_with_each(Gates& gates, const Number& x,
                                    const std::vector<uint64_t>& thresholds) {
  std::vector<Bits> below(thresholds.size());
  for (size_t k = 0; k < x.size(); ++k) {
    const Bits clear = gates.invert(x[k]);
    std::vector<size_t> begun;
    std::vector<Bits> threshold_bits;
    std::vector<Bits> so_far;
    for (size_t i = 0; i < thresholds.size(); ++i) {
      const auto lowest_one = static_cast<size_t>(std::countr_zero(thresholds[i]));
      if (k == lowest_one) below[i] = clear;
      if (k <= lowest_one) continue;
      begun.push_back(i);
      threshold_bits.emplace_back(clear.size(), gates.constant(repeated(thresholds[i] >> k)));
      so_far.push_back(std::move(below[i]));
    }
    if (begun.empty()) continue;
    so_far = gates.majority_each(Number(begun.size(), clear), std::move(so_far), threshold_bits);
    for (size_t i = 0; i < begun.size(); ++i) below[begun[i]] = std::move(so_far[i]);
  }
  return below;
}

// How many of the wires are set. An adder turns three wires of a column into one and a carry.
Number count_ones(Gates& gates, std::vector<Bits> column) {
  const Bits zero(column[0].size());
  Number count;
  while (count.size() < kMagnitudeBits) {
    std::vector<Bits> carries;
    while (column.size() > 1) {
      if (column.size() == 2) column.push_back(zero);
      std::array<std::vector<Bits>, 3> addends;
      for (size_t i = 0, taken = column.size() / 3 * 3; i < taken; ++i) {
        addends[i % 3].push_back(std::move(column.back()));
        column.pop_back();
      }
      const auto& [a, b, c] = addends;
      for (size_t i = 0; i < a.size(); ++i) column.push_back(a[i] ^ b[i] ^ c[i]);
      for (Bits& carry : gates.majority_each(a, b, c)) carries.push_back(std::move(carry));
    }
    count.push_back(column.empty() ? zero : column[0]);
    column = std::move(carries);
  }
  return count;
}

// Figure 2, with cumulative thresholds: j = the sum of [x < tail_i], and then mux(b, j, -j).
WeightedBits by_thresholds(Gates& gates, const GaussianTable& table, const GaussianCoins& coins) {
  const Number j = count_ones(gates, compare_with_each(gates, coins.uniform, table.tails()));
  // In two's complement, -j is j with every bit above its lowest one flipped.
  Number negated;
  Bits any_below = j[0];
  for (size_t k = 1; k < j.size(); ++k) {
    negated.push_back(j[k] ^ any_below);
    any_below = negated.back() ^ gates.and_of(j[k], any_below);
  }
  negated.push_back(std::move(any_below));
  Number plain(j.begin() + 1, j.end());
  plain.emplace_back(j[0].size());
  Number sample = gates.select(coins.sign, std::move(plain), negated);
  sample.insert(sample.begin(), j[0]);
  return {std::move(sample), {1, 2, 4, 8, 16, -32}};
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
WeightedBits by_alias(Gates& gates, const GaussianTable& table, const GaussianCoins& coins) {
  const Number& x = coins.uniform;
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
  Number sample = gates.select(below[0], std::move(alias), bin);

  // In ones' complement the sign costs no gate.
  for (Bits& wire : sample) wire ^= coins.sign;
  sample.push_back(coins.sign);
  return {std::move(sample), {1, 2, 4, 8, 16, -31}};
}

// For each of `count` numbers from `first` on, `words` words in which only the bit at that number
// is set. It compares the number with every place.
Bits unit_vectors(Gates& gates, std::span<const Bits> numbers, size_t first, size_t count,
                  size_t words) {
  std::vector<Bits> agreements;
  for (size_t bit = 0; bit < numbers.size(); ++bit) {
    Bits where_clear(words);
    for (size_t place = 0; place < 64 * words; ++place) {
      where_clear.words[place / 64] |= (~place >> bit & 1) << place % 64;
    }
    Bits& agreement = agreements.emplace_back(count * words);
    for (size_t i = 0; i < agreement.size(); ++i) {
      agreement.words[i] = repeated(numbers[bit].at(first + i / words)) ^
                           gates.constant(where_clear.words[i % words]);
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

// Figure 3's scan: for each swap, [place = j] at every place, by a comparison of all their bits.
std::vector<Bits> places_by_scan(Gates& gates, const Number& j, size_t weight, size_t words) {
  constexpr size_t kWordsAtOnce = size_t{1} << 15;
  const size_t swaps_at_once = std::max<size_t>(kWordsAtOnce / words, 1);
  std::vector<Bits> is_j(weight, Bits(words));
  for (size_t first = 0; first < weight; first += swaps_at_once) {
    const Bits some = unit_vectors(gates, j, first, std::min(swaps_at_once, weight - first), words);
    for (size_t i = 0; i < some.size(); ++i)
      is_j[first + i / words].words[i % words] = some.words[i];
  }
  return is_j;
}

// The same with one AND for each place, which is a word and a bit in that word.
std::vector<Bits> places_by_word_and_bit(Gates& gates, const Number& j, size_t weight,
                                         size_t words) {
  const size_t word_words = words_for(words);
  const Bits is_bit = unit_vectors(gates, std::span(j).first(6), 0, weight, 1);
  const Bits is_word = unit_vectors(gates, std::span(j).subspan(6), 0, weight, word_words);
  std::vector<Bits> bit_matches;
  std::vector<Bits> word_matches(weight, Bits(words));
  for (size_t i = 0; i < weight; ++i) {
    bit_matches.emplace_back(words, is_bit.words[i]);
    for (size_t word = 0; word < words; ++word) {
      word_matches[i].words[word] = repeated(is_word.at(64 * i * word_words + word));
    }
  }
  return gates.and_each(bit_matches, word_matches);
}

// Figure 3's swaps. Entry i is always 1 when its turn comes, so a swap reads entry j and sets it.
Bits shuffle_ones(Gates& gates, const std::vector<Bits>& is_j) {
  const size_t weight = is_j.size();
  Bits vector(is_j[0].size());
  for (size_t i = 0; i < weight; ++i) vector.words[i / 64] |= gates.constant(uint64_t{1} << i % 64);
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
  WeightedBits samples = gates.run([&] { return circuit(gates, table, coins); });
  if (and_words != nullptr) *and_words += gates.and_words();
  return samples;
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
  const auto places = mpc.variant() == Variant::kPaper ? places_by_scan : places_by_word_and_bit;
  return gates.run([&] {
    Number i = to_wires(swaps, width);
    for (Bits& wire : i) wire = gates.constant(wire);
    Number j = add(gates, distances, i);
    j.pop_back();
    const Bits nonzero = shuffle_ones(gates, places(gates, j, weight, coins.signs.size()));
    return WeightedBits{{nonzero, gates.and_of(nonzero, coins.signs)}, {1, -2}};
  });
}

}  // namespace reprise::gmpfhe
