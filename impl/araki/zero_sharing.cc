#include "araki/zero_sharing.h"

#include <algorithm>
#include <cstring>

namespace reprise::araki {

ZeroSharing::ZeroSharing(net::Mesh& mesh, Prg& prg, Randomness randomness) : mesh_(mesh) {
  if (randomness == Randomness::kInformationTheoretic) {
    own_bits_.ensure(kMostSentAhead);
    previous_bits_.ensure(kMostSentAhead);
    return;
  }
  const Buffer<Seed> keys(2);
  prg.fill(keys[0]);
  pass_around(mesh, keys[0], keys[1]);
  prf_.emplace(Streams{Prg(keys[0], prg.isa()), Prg(keys[1], prg.isa())});
}

// alpha_i = rho_i ^ rho_(i-1)
void ZeroSharing::draw_bits(MutableBytes alpha) {
  if (prf_) {
    prf_->own.fill(alpha);
    prf_->previous.xor_into(alpha);
    return;
  }
  while (!alpha.empty()) {
    if (unused_bits_.empty()) send_bits_ahead(alpha.size());
    const size_t size = std::min(alpha.size(), unused_bits_.size());
    std::memcpy(alpha.data(), unused_bits_.data(), size);
    alpha = alpha.subspan(size);
    unused_bits_ = unused_bits_.subspan(size);
  }
}

void ZeroSharing::send_bits_ahead(size_t needed) {
  const size_t size = std::min(std::max(needed, expected_bytes_), kMostSentAhead);
  expected_bytes_ -= std::min(size, expected_bytes_);
  const MutableBytes own = own_bits_.first(size);
  const MutableBytes previous = previous_bits_.first(size);
  system_random(own);
  pass_around(mesh_, own, previous);
  for (size_t i = 0; i < size; ++i) own[i] ^= previous[i];
  unused_bits_ = own;
}

}  // namespace reprise::araki
