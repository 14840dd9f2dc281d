// AES-128 in counter mode on AES-NI and VAES. Prg holds the plain twin.
#pragma once

#include <array>

#include "core/aes.h"
#include "core/bytes.h"
#include "core/isa.h"

namespace reprise {

struct CtrKey {
  alignas(16) std::array<Block, 11> round_keys;
};

// Needs a tier above portable.
void expand_ctr_key(const Block& key, CtrKey& expanded);

// Writes (or XORs) the stream from block `counter` over a prefix of `out`, a whole number of
// blocks long, and returns its size in bytes. The portable tier does nothing.
size_t run_ctr(Isa isa, const CtrKey& key, uint64_t counter, MutableBytes out, bool accumulate);

}  // namespace reprise
