// The folder of a key set: the public key, and one share file for each party.
#pragma once

#include "task/key_set.h"
#include "threshold/tasks/public_files.h"

namespace reprise::threshold {

enum class Scheme { kElGamal, kLwe };

template <class Public>
constexpr Scheme kSchemeOf = std::is_same_v<Public, Lwe> ? Scheme::kLwe : Scheme::kElGamal;

std::string public_file_name(Scheme scheme);

// Refuses an --output that is a file of a key set.
inline void protect_key_files(const FileOption& output, const FileOption& keys) {
  refuse_key_file_as_output(output, keys,
                            {public_file_name(Scheme::kElGamal), public_file_name(Scheme::kLwe)});
}

// One share file.
struct KeyShare {
  KeyLabel label;
  std::string variant;
  size_t bits;  // of Ring-LWE's plaintexts; zero for ElGamal, whose key serves any
  Values<uint8_t> secret;
};

void write_share(KeySetWriter& writer, Scheme scheme, const KeyShare& share);

// Also refuses a share of another variant or plaintext size than these, and, if the public key is
// in the folder too, one of another key.
KeyShare read_key_share(const std::filesystem::path& folder, Scheme scheme, size_t party,
                        size_t parties, const std::string& variant, size_t bits);

// The --scheme, --parties, --variant and Ring-LWE's --bits that a share in --keys implies.
GivenOptions options_of_keys(const GivenOptions& given, std::optional<Scheme> scheme);

}  // namespace reprise::threshold
