#include "math/batch_field.h"

#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "math/kernels/shoup.h"
#include "math/word_field.h"

namespace reprise::math {
namespace {

using Element = Modulus::Element;
using Vector = BatchField::Vector;
using ConstVector = BatchField::ConstVector;
using simd::load;
using simd::repeat;

constexpr uint64_t kRadix = uint64_t{1} << 32;

// A factor that is the same in every lane.
struct Constant {
  uint32_t factor;
  uint32_t quotient;
  uint32_t prime;

  Constant(uint64_t value, uint64_t modulus)
      : factor(value), quotient((value << 32) / modulus), prime(modulus) {}

  // Below p, for any x.
  template <class L>
  L operator()(L x) const {
    const L p = repeat<L>(prime);
    return simd::reduced(kernels::shoup_product(x, repeat<L>(factor), repeat<L>(quotient), p), p);
  }
};

// sum[i] += term<L>(i), which is at most p.
template <class Word, class Term>
void add_small(const BatchField& field, std::span<Word> sum, Term term) {
  const auto p = static_cast<uint32_t>(field.prime());
  simd::for_each<uint32_t>(field.isa(), sum.size(), [=, to = sum.data()]<class L>(size_t i) {
    simd::store(to + i,
                simd::reduced<L>(load<L>(to + i) + term.template operator()<L>(i), repeat<L>(p)));
  });
}

// Montgomery's reduction gives a b / 2^32, and a constant puts the 2^32 back.
template <class Word>
void add_small_product(const BatchField& field, std::span<Word> sum, const Word* a, const Word* b) {
  const auto inverse = static_cast<uint32_t>(invert_odd(field.prime()));
  const Constant radix(kRadix % field.prime(), field.prime());
  add_small(field, sum, [=]<class L>(size_t i) {
    const L x = load<L>(a + i);
    const L y = load<L>(b + i);
    const L p = repeat<L>(radix.prime);
    return radix(
        L(simd::high_product(x, y) - simd::high_product<L>(x * y * repeat<L>(inverse), p) + p));
  });
}

template <class Word>
void add_small_multiple(const BatchField& field, std::span<Word> sum, const Word* term,
                        Element factor) {
  const Constant times(factor, field.prime());
  add_small(field, sum, [=]<class L>(size_t i) { return times(load<L>(term + i)); });
}

// Where the lowest of an element's four words is. The others follow at steps of a group.
constexpr size_t kStep = BatchField::kRandomGroup;
size_t first_word_of(size_t element) { return element / kStep * 4 * kStep + element % kStep; }

// Numbers of up to 56 bits, or of 64, end to end from the lowest bit on.
void pack_bits(ConstVector words, unsigned bits, MutableBytes out) {
  if (bits == 64) {
    std::copy_n(bytes_of(words).begin(), words.size_bytes(), out.begin());
    return;
  }
  uint8_t* to = out.data();
  uint64_t pending = 0;
  unsigned filled = 0;
  for (const uint64_t word : words) {
    pending |= word << filled;
    filled += bits;
    if (filled >= 64) {
      std::memcpy(to, &pending, sizeof pending);
      to += sizeof pending;
      filled -= 64;
      pending = word >> (bits - filled);
    }
  }
  for (unsigned bit = 0; bit < filled; bit += 8) *to++ = static_cast<uint8_t>(pending >> bit);
}

// Returns the largest.
uint64_t unpack_bits(Bytes packed, unsigned bits, Vector out) {
  const uint64_t mask = ~uint64_t{0} >> (64 - bits);
  uint64_t largest = 0;
  for (size_t i = 0, bit = 0; i < out.size(); ++i, bit += bits) {
    uint64_t window = 0;
    if (bit / 8 + sizeof window <= packed.size()) [[likely]] {
      std::memcpy(&window, &packed[bit / 8], sizeof window);
    } else {
      for (size_t at = packed.size(); at-- > bit / 8;) window = window << 8 | packed[at];
    }
    const uint64_t word = window >> bit % 8 & mask;
    largest = std::max(largest, word);
    out[i] = word;
  }
  return largest;
}

}  // namespace

BatchField::BatchField(uint64_t prime, Isa isa) : Modulus(prime), isa_(isa) {
  if (is_small() && (prime == 2 || prime >> 30 != 0 || !is_prime(prime))) {
    fail(Fault::kUsage, "{} is neither an odd prime below 2^30 nor 2^64 - 2^32 + 1", prime);
  }
}

void BatchField::add(Vector sum, ConstVector term) const {
  if (is_small()) {
    return add_small(*this, sum,
                     [from = term.data()]<class L>(size_t i) { return load<L>(from + i); });
  }
  const Modulus p(kGoldilocks);
  for (size_t i = 0; i < sum.size(); ++i) sum[i] = p.add(sum[i], term[i]);
}

void BatchField::subtract(Vector sum, ConstVector term) const {
  if (is_small()) {
    return add_small(*this, sum, [from = term.data(), p = prime()]<class L>(size_t i) {
      return L(repeat<L>(p) - load<L>(from + i));
    });
  }
  const Modulus p(kGoldilocks);
  for (size_t i = 0; i < sum.size(); ++i) sum[i] = p.subtract(sum[i], term[i]);
}

void BatchField::add_product(Vector sum, ConstVector a, ConstVector b) const {
  if (is_small()) return add_small_product(*this, sum, a.data(), b.data());
  for (size_t i = 0; i < sum.size(); ++i) sum[i] = reduce_goldilocks(Wide{a[i]} * b[i] + sum[i]);
}

void BatchField::add_product(Residues sum, ConstResidues a, ConstResidues b) const {
  add_small_product(*this, sum, a.data(), b.data());
}

void BatchField::add_multiple(Vector sum, ConstVector term, Element public_factor) const {
  if (is_small()) return add_small_multiple(*this, sum, term.data(), public_factor);
  for (size_t i = 0; i < sum.size(); ++i) {
    sum[i] = reduce_goldilocks(Wide{term[i]} * public_factor + sum[i]);
  }
}

void BatchField::add_multiple(Residues sum, ConstResidues any_words, Element public_factor) const {
  add_small_multiple(*this, sum, any_words.data(), public_factor);
}

Element BatchField::total(ConstVector terms) const {
  Wide sum = 0;
  for (const Element term : terms) sum += term;
  return reduce(sum);
}

void BatchField::reduce_random(ConstResidues words, Vector out) const {
  if (!is_small()) {
    for (size_t i = 0; i < out.size(); ++i) {
      const uint32_t* at = &words[first_word_of(i)];
      out[i] = reduce_goldilocks(Wide{at[3 * kStep] * kRadix + at[2 * kStep]} << 64 |
                                 (at[kStep] * kRadix + at[0]));
    }
    return;
  }
  const auto p = static_cast<uint32_t>(prime());
  const Constant first(1, p);
  const Constant second(reduce(kRadix), p);
  const Constant third(multiply(second.factor, second.factor), p);
  const Constant fourth(multiply(third.factor, second.factor), p);
  simd::for_each<uint32_t>(
      isa_, out.size(), [=, from = words.data(), to = out.data()]<class L>(size_t i) {
        const uint32_t* at = from + first_word_of(i);
        const L sum = first(load<L>(at)) + second(load<L>(at + kStep)) +
                      third(load<L>(at + 2 * kStep)) + fourth(load<L>(at + 3 * kStep));
        simd::store(to + i, simd::reduced(simd::reduced(sum, repeat<L>(2 * p)), repeat<L>(p)));
      });
}

void BatchField::pack(ConstVector elements, MutableBytes out) const {
  pack_bits(elements, bits(), out);
}

bool BatchField::unpack(Bytes packed, Vector out) const {
  return unpack_bits(packed, bits(), out) < prime();
}

}  // namespace reprise::math
