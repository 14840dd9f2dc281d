#include "hss/kernels/scan.h"

#include <array>
#include <optional>

#include "simd/lanes.h"

namespace reprise::hss {
namespace {

std::optional<uint64_t> find_plain_before(const Group& group, const Integer& element, size_t d,
                                          uint64_t from, uint64_t end) {
  // The pattern starts here if 1/2 <= h / p < 1/2 + 2^-(d+1).
  const Integer lowest = group.order() + 1;
  const Integer highest = group.prime() * ((Integer(1) << d) + 1) >> (d + 1);
  Integer h = group.multiply(element, group.generator_to(from));
  for (uint64_t position = from; position < end; ++position) {
    if (lowest <= h && h <= highest) return position;
    h <<= 1;
    if (h >= group.prime()) h -= group.prime();
  }
  return std::nullopt;
}

struct Outcome {
  bool found;
  uint64_t position;  // of the pattern, or of a block that needs the plain search
};

// Walks the stream in blocks of W words. As 2^(64 W) = gamma, word i + W is the low half of
// gamma * word i, plus the high half of gamma * word i + 1, plus a carry. The kernel leaves that
// carry out. It arises only where a sum wraps around, to a word below gamma, so the kernel gives up
// at such a word: about once in 2^32.
//
// Lane l of vector k holds word l * kVectors + k, so most words follow in the same lane.
template <class Vector, size_t W>
class Scanner {
  using V = typename Vector::Words;
  static constexpr size_t kLanes = sizeof(V) / 8;
  static constexpr size_t kVectors = W / kLanes;
  static constexpr size_t kShortestFiltered = 15;

 public:
  Scanner(uint64_t gamma, size_t d) : gamma_(V{} + gamma), d_(d) {
    const size_t extra_zeros = std::clamp<size_t>(d, kShortestFiltered, 23) - kShortestFiltered;
    filter_ = V{} + uint64_t{0x0101010101010101} * (0xff00 >> extra_zeros & 0xff);
    size_t covered = 1;
    for (V& step : steps_) {
      const size_t shift = std::min(covered, d - covered);
      step = V{} + shift;
      covered += shift;
    }
  }

  // `first` is the first block, least significant word first.
  Outcome run(const uint64_t* first) const {
    V block[kVectors];
    for (size_t i = 0; i < W; ++i) block[i % kVectors][i / kVectors] = first[W - 1 - i];
    bool suspect = true;
    for (uint64_t position = 0;; position += 64 * W) {
      V next[kVectors];
      advance(block, next);
      const bool next_suspect = d_ < kShortestFiltered || may_have_zeros(next);
      if (suspect || next_suspect) [[unlikely]] {
        if (has_small_word(next)) return {false, position};
        if (const size_t offset = first_match(block, next[0]); offset < 64 * W) {
          return {true, position + offset};
        }
      }
      suspect = next_suspect;
#pragma GCC unroll 24
      for (size_t k = 0; k < kVectors; ++k) block[k] = next[k];
    }
  }

 private:
  static V follower(const V* block, size_t k, const V& after) {
    return k + 1 < kVectors ? block[k + 1]
                            : simd::shuffle<[](size_t lane) { return lane + 1; }>(block[0], after);
  }

  V high_product(const V& word) const {
    return (simd::multiply_halves<V>(word >> 32, gamma_) +
            (simd::multiply_halves<V>(word, gamma_) >> 32)) >>
           32;
  }

  V low_product(const V& word) const {
    return (simd::multiply_halves<V>(word >> 32, gamma_) << 32) +
           simd::multiply_halves<V>(word, gamma_);
  }

  void advance(const V* block, V* next) const {
#pragma GCC unroll 24
    for (size_t k = 0; k < kVectors; ++k) {
      next[k] = low_product(block[k]) + high_product(follower(block, k, next[0]));
    }
  }

  // A run of d zeros covers a whole byte and d - 15 bits of the next.
  bool may_have_zeros(const V* block) const {
    using Octets = typename Vector::Octets;
    Octets least = ~Octets{};
#pragma GCC unroll 24
    for (size_t k = 0; k < kVectors; ++k) {
      const V next_bytes = block[k] << 8 | follower(block, k, V{}) >> 56;
      const auto bits = Octets(block[k] | (next_bytes & filter_));
      least = bits < least ? bits : least;
    }
    return simd::instructions::any_zero_byte(V(least));
  }

  static bool has_small_word(const V* block) {
    V borrows{};
#pragma GCC unroll 24
    for (size_t k = 0; k < kVectors; ++k) borrows |= (block[k] >> 32) - 1;
    return simd::instructions::any(borrows >> 63);
  }

  // Marks the patterns that start in the upper half of a word.
  V matches_in(const V& word) const {
    V ones_ahead = word << 1;
#pragma GCC unroll 5
    for (const V& step : steps_) ones_ahead |= ones_ahead << step;
    return word & ~ones_ahead & 0xffffffff00000000;
  }

  // 64 W if there is none.
  size_t first_match(const V* block, const V& after) const {
    V matches[kVectors];
    V all{};
#pragma GCC unroll 24
    for (size_t k = 0; k < kVectors; ++k) {
      const V straddling = block[k] << 32 | follower(block, k, after) >> 32;
      matches[k] = matches_in(block[k]) | matches_in(straddling) >> 32;
      all |= matches[k];
    }
    if (!simd::instructions::any(all)) return 64 * W;
    for (size_t i = 0;; ++i) {
      const uint64_t word = matches[i % kVectors][i / kVectors];
      if (word != 0) return 64 * i + std::countl_zero(word);
    }
  }

  V gamma_;
  V filter_;
  V steps_[5];  // shifts that add up to d - 1
  size_t d_;
};

template <size_t W>
Outcome scan(const Group& group, const Integer& element, size_t d, Isa isa) {
  // The first block is h * 2^bits / p = h + h * gamma / p, and h's top word decides that quotient
  // unless it is close to the next integer.
  std::array<uint64_t, W> first{};
  std::copy_n(mpz_limbs_read(element.get_mpz_t()), mpz_size(element.get_mpz_t()), first.begin());
  const __uint128_t quotient = __uint128_t{first.back()} * group.gamma();
  if (static_cast<uint64_t>(quotient) >> 32 == 0xffffffff) return {false, 0};
  mpn_add_1(first.data(), first.data(), W, static_cast<uint64_t>(quotient >> 64));

  Outcome outcome{};
  simd::dispatch(isa, [&]<class Vector>() {
    outcome = Scanner<Vector, W>(group.gamma(), d).run(first.data());
  });
  return outcome;
}

}  // namespace

uint64_t find_pattern_plain(const Group& group, const Integer& element, size_t d, uint64_t from) {
  return *find_plain_before(group, element, d, from, UINT64_MAX);
}

uint64_t find_pattern(const Group& group, const Integer& element, size_t d, uint64_t from,
                      Isa isa) {
  if (group.words() == 1) return find_pattern_plain(group, element, d, from);
  const auto kernel = group.bits() == 1536 ? scan<24> : scan<48>;
  for (;;) {
    const Outcome outcome =
        from == 0 ? kernel(group, element, d, isa)
                  : kernel(group, group.multiply(element, group.generator_to(from)), d, isa);
    const uint64_t position = from + outcome.position;
    if (outcome.found) return position;
    from = position + group.bits();
    if (const auto found = find_plain_before(group, element, d, position, from)) return *found;
  }
}

}  // namespace reprise::hss
