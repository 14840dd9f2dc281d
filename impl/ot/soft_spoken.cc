#include "ot/soft_spoken.h"

#include <algorithm>

#include "core/aes.h"
#include "ot/columns.h"
#include "ot/iknp.h"

namespace reprise::ot::soft_spoken {
namespace {

constexpr size_t kDigitBits = 8;
constexpr size_t kDigits = divide_up(kIknpColumns, kDigitBits);

using Sides = std::array<Label, 2>;

// The message holds the masked sides of every level, and then each later digit's u ^ c.
constexpr size_t kTreeBytes = kIknpColumns * sizeof(Sides);

Label label_of(const Seed& seed) { return std::bit_cast<Label>(seed); }

// What the two ends have in common: a tree of seeds for each digit, and the sums of its streams.
class Expansion {
 public:
  Expansion(size_t count, Isa isa)
      : isa_(isa),
        column_bytes_(whole_rows(count) / 8),
        nodes_(size_t{1} << kDigitBits),
        sums_((kDigitBits + 1) * column_bytes_),
        groups_(whole_rows(count) * sizeof(Label)) {}

  size_t correction_at(size_t digit) const { return kTreeBytes + (digit - 1) * column_bytes_; }
  Label& node(size_t index) const { return nodes_[index]; }

  // Node x of level j gets the children x and 2^j + x, which change places if `swap` is 1. Returns
  // the sum of each half of the new level.
  Sides grow_level(size_t j, uint64_t swap) {
    const size_t nodes = size_t{1} << j;
    Sides sides{};
    for (size_t x = 0; x < nodes; ++x) {
      std::array<Block, 2> children = {Block{0}, Block{1}};
      cipher_.set_key(std::bit_cast<Block>(node(x)));
      cipher_.encrypt(children);
      const Label change = (label_of(children[0]) ^ label_of(children[1])) & -swap;
      sides[0] ^= node(x) = label_of(children[0]) ^ change;
      sides[1] ^= node(nodes + x) = label_of(children[1]) ^ change;
    }
    return sides;
  }

  // Returns u. Bit j of x changes at the multiples of 2^j, so v_j is the sum of the values that the
  // running total has there.
  MutableBytes sum_streams(size_t depth) {
    std::fill(sums_.begin(), sums_.end(), 0);
    const MutableBytes total = sum(kDigitBits);
    for (size_t x = 1; x <= size_t{1} << depth; ++x) {
      Prg(std::bit_cast<Seed>(node(x - 1)), isa_).xor_into(total);
      for (size_t j = 0; j < depth && x % (size_t{1} << j) == 0; ++j) {
        xor_into(isa_, total, sum(j).data());
      }
    }
    return total;
  }

  MutableBytes sum(size_t j) const { return sums_.subspan(j * column_bytes_, column_bytes_); }

  // Bit number `bit` of the labels will be column ^ (other & mask).
  void place(size_t bit, Bytes column, const uint8_t* other, uint64_t mask) {
    place_column(isa_, bit, column, other, mask, groups_.data());
  }

  Buffer<Label> labels() const {
    Buffer<Label> rows(8 * column_bytes_);
    transpose_groups(isa_, groups_.data(), rows);
    return rows;
  }

 private:
  Isa isa_;
  size_t column_bytes_;
  Aes128 cipher_;
  Buffer<Label> nodes_;
  Buffer<uint8_t> sums_;
  Buffer<uint8_t> groups_;
};

size_t depth_of(size_t digit) { return std::min(kDigitBits, kIknpColumns - digit * kDigitBits); }

}  // namespace

size_t message_bytes(size_t count) { return kTreeBytes + (kDigits - 1) * whole_rows(count) / 8; }

Buffer<Label> receive(std::span<const KeyPair> base, size_t count, Prg& prg, MutableBytes message) {
  const Isa isa = prg.isa();
  Expansion expansion(count, isa);
  const Buffer<uint8_t> choices(whole_rows(count) / 8);
  for (size_t digit = 0; digit < kDigits; ++digit) {
    const size_t first = digit * kDigitBits;
    expansion.node(0) = label_of(prg.seed());
    for (size_t j = 0; j < depth_of(digit); ++j) {
      // The key of choice d_j opens the side that the path to d does not take.
      const Sides sides = expansion.grow_level(j, 0);
      const KeyPair& keys = base[first + j];
      const Sides masked = {sides[1] ^ label_of(keys[0]), sides[0] ^ label_of(keys[1])};
      std::memcpy(&message[(first + j) * sizeof masked], &masked, sizeof masked);
    }
    const MutableBytes u = expansion.sum_streams(depth_of(digit));
    if (digit == 0) {
      std::copy(u.begin(), u.end(), choices.begin());
      expansion.place(0, choices, choices.data(), 0);
    } else {
      xor_into(isa, choices, u.data());
      std::copy(u.begin(), u.end(), &message[expansion.correction_at(digit)]);
    }
    for (size_t j = 0; j < depth_of(digit); ++j) {
      expansion.place(first + j + 1, expansion.sum(j), choices.data(), 0);
    }
  }
  return expansion.labels();
}

// The sender keeps node x at x ^ d. So the hole is always node 0, no address depends on d, and the
// receiver's formula for v gives w.
Buffer<Label> send(Bytes choices, std::span<const Seed> base, size_t count, Isa isa,
                   Bytes message) {
  Expansion expansion(count, isa);
  for (size_t digit = 0; digit < kDigits; ++digit) {
    const size_t first = digit * kDigitBits;
    for (size_t j = 0; j < depth_of(digit); ++j) {
      const uint64_t choice = choices[first + j];
      Sides masked;
      std::memcpy(&masked, &message[(first + j) * sizeof masked], sizeof masked);
      const Label side =
          masked[0] ^ ((masked[0] ^ masked[1]) & -choice) ^ label_of(base[first + j]);
      // The hole's second child is wrong by as much as the sum of its side is.
      const Label error = expansion.grow_level(j, choice)[1] ^ side;
      expansion.node(size_t{1} << j) ^= error;
    }
    expansion.sum_streams(depth_of(digit));
    for (size_t j = 0; j < depth_of(digit); ++j) {
      const Bytes w = expansion.sum(j);
      if (digit == 0) {
        expansion.place(j + 1, w, w.data(), 0);
      } else {
        expansion.place(first + j + 1, w, &message[expansion.correction_at(digit)],
                        -uint64_t{choices[first + j]});
      }
    }
  }
  return expansion.labels();
}

}  // namespace reprise::ot::soft_spoken
