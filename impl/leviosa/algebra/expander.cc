#include "leviosa/algebra/expander.h"

#include <algorithm>

namespace reprise::leviosa {
namespace {

constexpr size_t kTileBlocks = 512;
constexpr size_t kWordsPerBlock = sizeof(Block) / sizeof(uint32_t);
constexpr size_t kWidestStride = 32;  // in blocks: the kernels leave out what does not fill theirs

}  // namespace

Expander::Expander(const Field& field)
    : field_(field), tile_(kTileBlocks * kWordsPerBlock), elements_(kTileBlocks) {}

void Expander::set_key(const Seed& seed) {
  field_.isa() == Isa::kPortable ? cipher_.set_key(seed) : expand_ctr_key(seed, key_[0]);
}

ConstResidues Expander::generate(Stream stream, uint64_t first_block, size_t blocks) {
  uint64_t counter = uint64_t{static_cast<uint8_t>(stream)} << 56 | first_block;
  if (field_.isa() == Isa::kPortable) {
    const std::span tile(reinterpret_cast<Block*>(tile_.data()), blocks);
    for (Block& block : tile) block = std::bit_cast<Block>(std::array<uint64_t, 2>{counter++, 0});
    cipher_.encrypt(tile);
  } else {
    const size_t whole = divide_up(blocks, kWidestStride) * kWidestStride;
    run_ctr(field_.isa(), key_[0], counter, mutable_bytes_of(tile_.first(whole * kWordsPerBlock)),
            false);
  }
  return tile_.first(blocks * kWordsPerBlock);
}

void Expander::elements(const Seed& seed, Stream stream, uint64_t first, Vector out) {
  set_key(seed);
  while (!out.empty()) {
    const size_t skipped = first % Field::kRandomGroup;
    const size_t count = std::min(out.size(), kTileBlocks - skipped);
    const size_t blocks = divide_up(skipped + count, Field::kRandomGroup) * Field::kRandomGroup;
    field_.reduce_random(generate(stream, first - skipped, blocks), elements_.first(blocks));
    std::copy_n(&elements_[skipped], count, out.begin());
    first += count;
    out = out.subspan(count);
  }
}

void Expander::xor_into(const Seed& seed, Stream stream, uint64_t first_block, MutableBytes out) {
  set_key(seed);
  for (; !out.empty(); first_block += kTileBlocks) {
    const size_t count = std::min(out.size(), kTileBlocks * sizeof(Block));
    const Bytes pad = bytes_of(generate(stream, first_block, divide_up(count, sizeof(Block))));
    for (size_t i = 0; i < count; ++i) out[i] ^= pad[i];
    out = out.subspan(count);
  }
}

Seed Expander::derive(const Seed& seed, Stream stream, uint64_t index) {
  Seed derived{};
  xor_into(seed, stream, index, derived);
  return derived;
}

}  // namespace reprise::leviosa
