#include "gmpfhe/mpc/additive_mpc.h"

#include <algorithm>

namespace reprise::gmpfhe {
namespace {

ot::Method method_for(Variant variant) {
  return variant == Variant::kBest ? ot::Method::kSilent : ot::Method::kIknp;
}

}  // namespace

Option variant_option() {
  return Option::choice("variant", {"paper", "best"},
                        "The paper's OT, sampler and conversions, or today's best");
}

Variant variant_of(const Options& options) {
  return options.text("variant") == "best" ? Variant::kBest : Variant::kPaper;
}

AdditiveMpc::AdditiveMpc(net::Mesh& mesh, size_t parties, Isa isa, Variant variant)
    : id_(mesh.id()),
      parties_(parties),
      variant_(variant),
      postbox_(mesh),
      randomness_(random_seed(), isa),
      transfers_(mesh, parties, method_for(variant), common_seed(), isa) {
  if (variant == Variant::kPaper) {
    short_transfers_ =
        std::make_unique<ot::ShortTransfers>(mesh, parties, transfers_, common_seed(), isa);
  }
}

size_t AdditiveMpc::memory_bytes(size_t parties, Variant variant) {
  const size_t levels = std::bit_width(parties - 1);  // each size of group keeps its own messages
  return ot::Transfers::memory_bytes(parties, method_for(variant)) +
         (16 + 3 * levels) * kRoundBytes;
}

Seed AdditiveMpc::common_seed() {
  auto words = std::bit_cast<std::array<uint64_t, 2>>(random_seed());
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
