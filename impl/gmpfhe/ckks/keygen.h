// CKKS.KeyGen and KSGen under MPC (Sections 3.2 and 5.1).
//
// The parties sample s and every error e together, so the keys are distributed as those of a single
// party, however many take part. Only the b of each row is opened.
#pragma once

#include "gmpfhe/ckks/keys.h"
#include "gmpfhe/mpc/additive_mpc.h"

namespace reprise::gmpfhe::ckks {

// Fills in `keys`, which end up the same at every party.
SecretShare generate_keys(AdditiveMpc& mpc, net::Mesh& mesh, size_t parties, Isa isa,
                          const Ring& ring, PublicKeys& keys);

// What that needs besides the engine, the ring and the keys.
size_t keygen_memory_bytes(const RingParameters& parameters, size_t rotations);

}  // namespace reprise::gmpfhe::ckks
