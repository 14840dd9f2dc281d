// Reads what SEAL 4.0 to 4.4 save, compressed or not, and refuses anything else by name.
//
// SEAL's own loader never sees these files: before 4.4 it trusts sizes that it reads, and each
// release rejects the files of later ones.
#pragma once

#include <filesystem>

#include "gmpfhe/ckks/keys.h"

namespace reprise::gmpfhe::ckks {

RingParameters read_parameters(const std::filesystem::path& path);

// At any level, of two polynomials or three.
seal::Ciphertext read_ciphertext(const std::filesystem::path& path, const Ring& ring);

seal::PublicKey read_public_key(const std::filesystem::path& path, const Ring& ring);

// Into RelinKeys or GaloisKeys.
void read_switching_keys(const std::filesystem::path& path, const Ring& ring,
                         seal::KSwitchKeys& keys);

// For parameters that came from the file `name`.
void refuse_unsupported(const RingParameters& parameters, const std::string& name);

}  // namespace reprise::gmpfhe::ckks
