#include "ot/hash.h"

#include <algorithm>
#include <utility>

#include "simd/aes.h"

namespace reprise::ot {
namespace {

// (low, high) to (low ^ high, low), in each word.
template <class Words>
Words orthomorphism(const Words& words) {
  return (words >> 32) ^ (words << 32) ^ (words & 0xffffffff);
}

// Word number `Word` of each label, four times.
template <size_t Word, class Words, size_t... Lane>
Words spread(const Words& words, std::index_sequence<Lane...> /*lanes*/) {
  return __builtin_shufflevector(words, words, (Lane / 4 * 4 + Word)...);
}

// AES-128's key schedule, from keys[0], for a key in each lane.
template <class Aes, class RoundKeys>
void expand_in_lanes(RoundKeys& keys) {
  using V = typename Aes::V;
  // NOLINTNEXTLINE(modernize-use-using): GCC drops a dependent vector_size from an alias.
  typedef uint32_t Words __attribute__((vector_size(V::kBytes)));
  constexpr std::make_index_sequence<V::kBytes / 4> kLanes;
  constexpr std::array<uint32_t, 10> kRoundConstants = {1, 2, 4, 8, 16, 32, 64, 128, 0x1b, 0x36};
  const V upper_half = Aes::repeat(std::bit_cast<Block>(Label{0, UINT64_MAX}));
  for (size_t round = 1; round <= 10; ++round) {
    const V constant = typename V::Words(Words{} + kRoundConstants[round - 1]);
    for (size_t i = 0; i < Hash::kTweaks; i += V::kBytes / sizeof(Block)) {
      const V key = V::load(&keys[round - 1][i]);
      // With the rotated last word in every column, ShiftRows does nothing and this is SubWord.
      const Words last = spread<3>(Words(key.words), kLanes);
      const V substituted = Aes::last_round(typename V::Words(last >> 8 | last << 24), constant);
      // Each word becomes the sum of those up to it: in each half, and then across the halves.
      const V halves = key.words ^ key.words << 32;
      const V carried = typename V::Words(spread<1>(Words(halves.words), kLanes));
      (halves ^ (carried & upper_half) ^ substituted).store(&keys[round][i]);
    }
  }
}

// Hashes a multiple of kTweaks labels, each lane under its own key.
template <class Aes, class RoundKeys>
void hash_in_lanes(const RoundKeys& keys, std::span<const Label> in, Label* out, Label offset) {
  using V = typename Aes::V;
  constexpr size_t kLabels = V::kBytes / sizeof(Label);
  const V offsets = Aes::repeat(std::bit_cast<Block>(offset));
  for (size_t first = 0; first < in.size(); first += simd::aes::kInFlight * kLabels) {
    const auto key = [&](size_t round, size_t i) {
      return V::load(&keys[round][first % Hash::kTweaks + i * kLabels]);
    };
    std::array<V, simd::aes::kInFlight> inputs;
    std::array<V, simd::aes::kInFlight> states;
    for (size_t i = 0; i < states.size(); ++i) {
      inputs[i] = orthomorphism((V::load(&in[first + i * kLabels]) ^ offsets).words);
      states[i] = inputs[i] ^ key(0, i);
    }
#pragma GCC unroll 9
    for (size_t round = 1; round < 10; ++round) {
      for (size_t i = 0; i < states.size(); ++i) states[i] = Aes::round(states[i], key(round, i));
    }
    for (size_t i = 0; i < states.size(); ++i) {
      Aes::last_round(states[i], key(10, i) ^ inputs[i]).store(out + first + i * kLabels);
    }
  }
}

}  // namespace

Hash::Hash(const Block& start, Isa isa)
    : start_(std::bit_cast<Label>(start)),
      isa_(isa),
      ciphers_(isa == Isa::kPortable ? kTweaks : 0) {}

void Hash::start_batch(uint64_t stream, uint64_t batch) {
  for (size_t i = 0; i < kTweaks; ++i) {
    round_keys_[0][i] = std::bit_cast<Block>(start_ + Label{batch * kTweaks + i, stream});
    if (isa_ == Isa::kPortable) ciphers_[i].set_key(round_keys_[0][i]);
  }
  simd::aes::dispatch(isa_, [&]<class Aes>() { expand_in_lanes<Aes>(round_keys_); });
}

void Hash::apply(std::span<const Label> in, Label* out, Label offset) {
  if (isa_ == Isa::kPortable) return apply_plainly(in, out, offset);
  const auto hash = [&](std::span<const Label> from, Label* to) {
    simd::aes::dispatch(isa_,
                        [&]<class Aes>() { hash_in_lanes<Aes>(round_keys_, from, to, offset); });
  };
  const size_t whole = in.size() - in.size() % kTweaks;
  hash(in.first(whole), out);
  if (whole == in.size()) return;
  std::array<Label, kTweaks> rest{};
  std::ranges::copy(in.subspan(whole), rest.begin());
  hash(rest, rest.data());
  std::copy_n(rest.begin(), in.size() - whole, out + whole);
}

void Hash::apply_plainly(std::span<const Label> in, Label* out, Label offset) {
  std::array<Block, 32> blocks;
  for (size_t tweak = 0; tweak < std::min(kTweaks, in.size()); ++tweak) {
    for (size_t first = tweak; first < in.size(); first += blocks.size() * kTweaks) {
      const size_t size = std::min(blocks.size(), divide_up(in.size() - first, kTweaks));
      for (size_t i = 0, at = first; i < size; ++i, at += kTweaks) {
        out[at] = orthomorphism(in[at] ^ offset);
        blocks[i] = std::bit_cast<Block>(out[at]);
      }
      ciphers_[tweak].encrypt(std::span(blocks).first(size));
      for (size_t i = 0; i < size; ++i) out[first + i * kTweaks] ^= std::bit_cast<Label>(blocks[i]);
    }
  }
}

}  // namespace reprise::ot
