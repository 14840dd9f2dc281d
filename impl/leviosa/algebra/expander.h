// The streams of a seed, at any position: AES-128 in counter mode, with the stream's number in the
// counter's top byte. Unlike Prg it keeps nothing for a seed, and a run has up to a million.
#pragma once

#include "core/aes.h"
#include "core/buffer.h"
#include "core/kernels/ctr.h"
#include "core/random.h"
#include "leviosa/algebra/field.h"

namespace reprise::leviosa {

// What the seed of a virtual server gives: the inputs of its random OLEs, their coins, and pads.
enum class Stream : uint8_t { kSlope, kIntercept, kPoint, kSenderCoins, kReceiverCoins, kPad };

class Expander {
 public:
  explicit Expander(const Field& field);

  void elements(const Seed& seed, Stream stream, uint64_t first, Vector out);
  void xor_into(const Seed& seed, Stream stream, uint64_t first_block, MutableBytes out);
  Seed derive(const Seed& seed, Stream stream, uint64_t index);

 private:
  void set_key(const Seed& seed);
  // At most a tile.
  ConstResidues generate(Stream stream, uint64_t first_block, size_t blocks);

  Field field_;
  Aes128 cipher_;
  Buffer<CtrKey> key_{1};
  Buffer<uint32_t> tile_;
  Buffer<Element> elements_;
};

// Field elements, one after another: private ones from a fresh seed, or public ones from a toss.
class Coins {
 public:
  Coins(const Field& field, const Seed& seed) : expander_(field) { seed_[0] = seed; }

  void draw(Vector out) {
    expander_.elements(seed_[0], Stream{}, drawn_, out);
    drawn_ += out.size();
  }

  Element draw() {
    Element element = 0;
    draw({&element, 1});
    return element;
  }

 private:
  Expander expander_;
  Buffer<Seed> seed_{1};
  uint64_t drawn_ = 0;
};

}  // namespace reprise::leviosa
