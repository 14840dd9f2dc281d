// One party of the generic MPC of Section 4: additive shares, passively secure against all parties
// but one. It holds what the protocols of this folder draw on: OTs with every peer, and randomness.
//
//   [x] = (x_0, ..., x_n-1)     x = x_0 + ... + x_n-1 modulo q, or their XOR
//
//   AdditiveMpc mpc(mesh, prg, {.parties = 3, .variant = Variant::kBest});
//   Shares x = mpc.random_shares(q, count);
//   mpc.open(mpc.everyone(), q, x);
//
// Every party of a group makes the same calls in the same order.
#pragma once

#include <memory>

#include "gmpfhe/mpc/rings.h"
#include "gmpfhe/mpc/shares.h"
#include "ot/short_secrets.h"

namespace reprise::gmpfhe {

enum class Variant { kPaper, kBest };

struct MpcParameters {
  static constexpr size_t kMostParties = 16;

  size_t parties = 2;  // the mesh's ids from 0
  Variant variant = Variant::kPaper;

  ot::Method ot_method() const {
    return variant == Variant::kBest ? ot::Method::kSilent : ot::Method::kIknp;
  }
};

class AdditiveMpc {
 public:
  // What a party sends in one round, to all peers together: long enough to hide a slow link's
  // latency, and short enough that memory stays flat.
  static constexpr size_t kRoundBytes = 8 * kMiB;

  // Runs the base OTs. Refuses fewer than 2 parties, and more than 16 or than the mesh has.
  AdditiveMpc(net::Mesh& mesh, Prg& prg, const MpcParameters& parameters);

  net::Mesh& mesh() { return mesh_; }
  Isa isa() const { return prg_.isa(); }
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

  net::Mesh& mesh_;
  Prg& prg_;
  size_t id_;
  size_t parties_;
  Variant variant_;
  net::Postbox postbox_;
  Prg randomness_;
  ot::Transfers transfers_;
  std::unique_ptr<ot::ShortTransfers> short_transfers_;
};

}  // namespace reprise::gmpfhe
