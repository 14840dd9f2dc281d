// Random 1-out-of-2 OT from Diffie-Hellman, after Chou and Orlandi, "The Simplest Protocol for
// Oblivious Transfer". Passively secure, with SHA-256 as a random oracle.
//
// The sender offers A = aG. For choice c the receiver replies B = bG + cA and keeps H(bA). The
// sender's keys are H(aB) and H(aB - aA).
#pragma once

#include <vector>

#include "core/random.h"
#include "net/mesh.h"
#include "ot/ristretto.h"

namespace reprise::ot {

using KeyPair = std::array<Seed, 2>;

// The key of OT number `index`, bound to its messages.
Seed derive_key(uint64_t index, const ristretto::Point& offer, const ristretto::Point& reply,
                const ristretto::Point& shared);

// The two sides apart from the network, so that a party can serve all its peers in one round.
class BaseSender {
 public:
  explicit BaseSender(Prg& prg);

  const ristretto::Point& offer() const { return offer_; }
  std::vector<KeyPair> keys(std::span<const ristretto::Point> replies) const;

 private:
  ristretto::Scalar secret_;
  ristretto::Point offer_;
};

struct BaseChoice {
  std::vector<ristretto::Point> replies;
  std::vector<Seed> keys;
};

// Each choice is 0 or 1.
BaseChoice choose(const ristretto::Point& offer, Bytes choices, Prg& prg);

std::vector<KeyPair> send_base_ots(net::Mesh& mesh, Prg& prg, size_t peer, size_t count);
std::vector<Seed> receive_base_ots(net::Mesh& mesh, Prg& prg, size_t peer, Bytes choices);

}  // namespace reprise::ot
