#include "gmpfhe/mpc/additive_mpc.h"

#include <algorithm>

#include "core/error.h"

namespace reprise::gmpfhe {
namespace {

size_t checked_parties(const net::Mesh& mesh, size_t parties) {
  const size_t most = std::min(MpcParameters::kMostParties, mesh.size());
  if (parties < 2 || parties > most)
    fail(Fault::kUsage, "the MPC has {} parties; it needs 2 to {}", parties, most);
  return parties;
}

}  // namespace

AdditiveMpc::AdditiveMpc(net::Mesh& mesh, Prg& prg, const MpcParameters& parameters)
    : mesh_(mesh),
      prg_(prg),
      id_(mesh.id()),
      parties_(checked_parties(mesh, parameters.parties)),
      variant_(parameters.variant),
      postbox_(mesh),
      randomness_(prg.fork()),
      transfers_(mesh, prg, parties_, parameters.ot_method(), common_seed()) {
  if (variant_ == Variant::kPaper) {
    short_transfers_ =
        std::make_unique<ot::ShortTransfers>(mesh, parties_, transfers_, common_seed(), isa());
  }
}

// seed = seed_0 ^ ... ^ seed_n-1
Seed AdditiveMpc::common_seed() {
  auto words = std::bit_cast<std::array<uint64_t, 2>>(prg_.seed());
  open_bits(everyone(), words);
  return std::bit_cast<Seed>(words);
}

Bits AdditiveMpc::random_bits(size_t words) {
  Bits bits(words);
  randomness_.fill(mutable_bytes_of(bits.words));
  return bits;
}

Shares AdditiveMpc::random_shares(const Modulus& modulus, size_t count) {
  Shares shares(64 * words_for(count));
  const Buffer<ot::Label> drawn(64);
  for (size_t first = 0; first < shares.size(); first += 64) {
    randomness_.fill(mutable_bytes_of(drawn));
    for (size_t i = 0; i < 64; ++i) shares[first + i] = modulus.from_random(drawn[i]);
  }
  return shares;
}

template <class Add>
void AdditiveMpc::open_with(PartyRange group, std::span<uint64_t> shares, Add add) {
  const std::vector<size_t> peers = group.without(id_);
  if (peers.empty()) return;
  const size_t step = kRoundBytes / sizeof(uint64_t) / peers.size();
  for (size_t first = 0; first < shares.size(); first += step) {
    const std::span<uint64_t> some = shares.subspan(first, std::min(step, shares.size() - first));
    std::vector<const uint64_t*> received;
    for (const size_t peer : peers) {
      std::memcpy(postbox_.to(peer, some.size_bytes()).data(), some.data(), some.size_bytes());
      received.push_back(
          reinterpret_cast<uint64_t*>(postbox_.from(peer, some.size_bytes()).data()));
    }
    postbox_.exchange();
    for (const uint64_t* theirs : received) {
      std::transform(some.begin(), some.end(), theirs, some.begin(), add);
    }
  }
}

void AdditiveMpc::open_bits(PartyRange group, std::span<uint64_t> words) {
  open_with(group, words, std::bit_xor<>());
}

void AdditiveMpc::open(PartyRange group, const Modulus& modulus, std::span<uint64_t> shares) {
  open_with(group, shares, [modulus](uint64_t a, uint64_t b) { return modulus.add(a, b); });
}

}  // namespace reprise::gmpfhe
