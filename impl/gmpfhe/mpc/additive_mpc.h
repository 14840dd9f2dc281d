// One party of the generic MPC: additive shares, passively secure against all parties but one.
// It holds what the protocols draw on: the OTs with every peer, and private randomness.
#pragma once

#include <memory>

#include "gmpfhe/mpc/rings.h"
#include "gmpfhe/mpc/shares.h"
#include "ot/short_secrets.h"
#include "task/options.h"

namespace reprise::gmpfhe {

enum class Variant { kPaper, kBest };

Option variant_option();
Variant variant_of(const Options& options);

class AdditiveMpc {
 public:
  // What a party sends in one round, to all peers together: long enough to hide a slow link's
  // latency, and short enough that memory stays flat.
  static constexpr size_t kRoundBytes = 8 * kMiB;

  // Runs the base OTs among ids 0 to parties - 1.
  AdditiveMpc(net::Mesh& mesh, size_t parties, Isa isa, Variant variant);

  // A bound that includes the samplers' batches, but not their results.
  static size_t memory_bytes(size_t parties, Variant variant);

  size_t id() const { return id_; }
  PartyRange everyone() const { return {0, parties_}; }
  Variant variant() const { return variant_; }
  net::Postbox& postbox() { return postbox_; }
  ot::Transfers& transfers() { return transfers_; }
  ot::ShortTransfers& short_transfers() { return *short_transfers_; }  // the paper's variant only

  // Fresh, public and the same for all. One round.
  Seed common_seed();

  // A private random value is a share of a uniform one.
  Prg& randomness() { return randomness_; }
  Bits random_bits(size_t words);
  Shares random_shares(const Modulus& modulus, size_t count);

  // Replace shares by their values.
  void open_bits(PartyRange group, std::span<uint64_t> words);
  void open(PartyRange group, const Modulus& modulus, std::span<uint64_t> shares);

 private:
  template <class Add>
  void open_with(PartyRange group, std::span<uint64_t> shares, Add add);

  size_t id_;
  size_t parties_;
  Variant variant_;
  net::Postbox postbox_;
  Prg randomness_;
  ot::Transfers transfers_;
  std::unique_ptr<ot::ShortTransfers> short_transfers_;
};

}  // namespace reprise::gmpfhe
