// Opening additive shares of polynomials. The parties are the ids from 0 of the mesh.
//
//   x = x_0 + ... + x_n-1, limb by limb
//
// A share that is not reduced is refused. Nothing else is checked: security is passive.
#pragma once

#include "gmpfhe/ckks/ring.h"
#include "net/mesh.h"

namespace reprise::gmpfhe::ckks {

// Each call takes this party's shares of one or more polynomials, and leaves their sums in place.
class Opener {
 public:
  Opener(net::Mesh& mesh, size_t parties, const Ring& ring, size_t limbs)
      : mesh_(mesh), parties_(parties), ring_(ring), limbs_(limbs) {}

  // One round, in which everybody sends everything to everybody.
  void broadcast(std::span<uint64_t> shares);

  // Two rounds: each party sums one slice and announces it. None sends twice the size of `shares`.
  void in_slices(std::span<uint64_t> shares);

  // One round. The others keep their shares.
  void to_party_zero(std::span<uint64_t> shares);

 private:
  std::vector<size_t> others() const;
  // Sends `outgoing`, and adds what every other party sends to `sum`, which starts at word `first`.
  void collect(const std::vector<net::Outgoing>& outgoing, std::span<uint64_t> sum, size_t first);

  net::Mesh& mesh_;
  size_t parties_;
  const Ring& ring_;
  size_t limbs_;
};

}  // namespace reprise::gmpfhe::ckks
