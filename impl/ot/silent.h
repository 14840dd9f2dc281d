// Silent correlated OT: 0.65 bits of traffic each, from the sender. It follows Yang, Weng, Lan,
// Zhang and Wang, "Ferret", with the trees of Guo et al., "Half-Tree".
//
// An epoch turns a stock of OTs into millions. Punctured trees give OTs whose choices are a
// sparse noise vector, and a public sparse code adds ten OTs of the stock to each: the choices are
// then an LPN sample. Four trees are grown at a time, so only the stock is ever held, and an
// epoch's last trees restock the next.
//
// Passively secure, under LPN with regular noise. Transfers calls it, as correlated.h says.
#pragma once

#include <optional>

#include "core/buffer.h"
#include "core/random.h"
#include "ot/correlated.h"
#include "ot/hash.h"

namespace reprise::ot {

// LPN with regular noise: each tree makes 2^depth samples, one of which is noisy.
struct Lpn {
  size_t dimension;  // a power of two
  size_t trees;
  size_t depth;

  // The OTs that an epoch spends.
  constexpr size_t stock() const { return dimension + trees * depth; }
};

// The sets ferret_b9 and ferret_b11 of emp-ot's docs/lpn-security.md, at commit 0cfe228. The
// cheapest attack that it counts, WXL over the code's sparse rows, takes 2^144.2 and 2^142.8 bit
// operations. The sets of Ferret's paper have since fallen far below 2^128.
constexpr Lpn kStartingLpn = {.dimension = 1 << 16, .trees = 2400, .depth = 9};
constexpr Lpn kMainLpn = {.dimension = 1 << 18, .trees = 3800, .depth = 11};

class SilentEnd final : public CorrelatedEnd {
 public:
  // `stock` holds lpn.stock() OTs. The sender gives their offset. Both ends give the same fresh
  // `public_seed`.
  SilentEnd(const Lpn& lpn, Buffer<Label> stock, std::optional<Label> offset,
            const Seed& public_seed, Isa isa);

  static size_t memory_bytes(const Lpn& lpn);

  bool speaks() const override { return offset_.has_value(); }
  size_t message_bytes(size_t count) const override;
  void extend(size_t count, MutableBytes message, const Visit& visit) override;

 private:
  void make_tile(MutableBytes& message);
  void grow_level(size_t nodes);
  void plant_trees(const Label* spent, Label* sums);
  void regrow_trees(const Label* spent, const Label* sums);
  void add_code();
  size_t restock_tiles() const;
  size_t given_tiles() const;
  size_t tile_message_bytes() const;

  Lpn lpn_;
  std::optional<Label> offset_;
  Prg code_;
  Hash hash_;
  Buffer<Label> stock_;
  Buffer<Label> tile_;
  size_t tiles_done_ = 0;  // in this epoch
  uint64_t tiles_ever_ = 0;
};

}  // namespace reprise::ot
