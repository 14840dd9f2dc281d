#include "gmpfhe/mpc/bit_triples.h"

#include <algorithm>

namespace reprise::gmpfhe {
namespace {

// Two triples to an OT, and as many OTs in each direction.
constexpr size_t kShortWordGroup = 4 * ot::kRowGroup / 64;

// One OT gives a pair of parties a_i b_j ^ a_j b_i for two triples. A party's shares of those are
// the nibble (b1 a1 b0 a0). The receiver chooses with its own, and the sender offers the answer to
// each choice, under a mask that is its share.
uint32_t answers_for(uint32_t own, uint32_t mask) {
  constexpr std::array<uint32_t, 4> kWhereChoiceHasPartner = {0x50505050, 0x44444444, 0xaaaa0000,
                                                              0xaa00aa00};
  uint32_t answers = mask * 0x55555555;
  for (size_t bit = 0; bit < 4; ++bit) answers ^= kWhereChoiceHasPartner[bit] & -(own >> bit & 1);
  return answers;
}

Bits gather_pairs(Bytes bytes, unsigned first_bit, unsigned second_bit) {
  Bits bits(2 * bytes.size() / 64);
  const MutableBytes packed = mutable_bytes_of(bits.words);
  ot::gather_bit(bytes, first_bit, packed.first(packed.size() / 2));
  ot::gather_bit(bytes, second_bit, packed.last(packed.size() / 2));
  return bits;
}

BitTriples from_short_secrets(AdditiveMpc& mpc, std::span<const size_t> peers, size_t words) {
  const size_t count = divide_up(words, kShortWordGroup) * ot::kRowGroup;
  Secrets<uint8_t> own(2 * count);
  Secrets<uint8_t> cross(2 * count);
  mpc.randomness().fill(own);
  for (uint8_t& nibble : own) nibble &= 15;

  Secrets<uint32_t> answers(peers.size() * count);
  Secrets<uint8_t> chosen(peers.size() * count);
  Secrets<uint8_t> masks(count);
  std::vector<ot::ShortTransfers::Batch> batches;
  const auto sent_to = [&](size_t peer) { return peer < mpc.id() ? 0 : count; };
  for (size_t p = 0; p < peers.size(); ++p) {
    const size_t sent = sent_to(peers[p]);
    mpc.randomness().fill(masks);
    for (size_t i = 0; i < count; ++i)
      answers[p * count + i] = answers_for(own[sent + i], masks[i] & 3);
    std::transform(masks.begin(), masks.end(), &cross[sent], &cross[sent], std::bit_xor<>());
    batches.push_back({peers[p],
                       {&answers[p * count], count},
                       {&own[count - sent], count},
                       {&chosen[p * count], count}});
  }
  mpc.short_transfers().run(batches);
  for (const auto& batch : batches) {
    uint8_t* received = &cross[count - sent_to(batch.peer)];
    std::transform(batch.chosen.begin(), batch.chosen.end(), received, received, std::bit_xor<>());
  }
  return {gather_pairs(own, 0, 2), gather_pairs(own, 1, 3), gather_pairs(cross, 0, 1)};
}

// With one peer, the OTs' own random bits can be the factors, and nothing more is sent. This is
// by Asharov, Lindell, Schneider and Zohner.
BitTriples for_a_pair(AdditiveMpc& mpc, size_t peer, size_t words) {
  BitTriples triples{Bits(words), Bits(words), Bits(words)};
  const std::vector<ot::Transfers::Demand> demands = {{peer, 64 * words, 64 * words}};
  mpc.transfers().run(
      demands,
      [&](size_t, size_t first, auto zeros, auto ones) {
        for (size_t at = 0, word = first / 64; at < zeros.size(); at += 64, ++word) {
          const uint64_t pads = ot::lowest_bits(&zeros[at]);
          triples.product.words[word] ^= pads;
          triples.b.words[word] = pads ^ ot::lowest_bits(&ones[at]);
        }
      },
      [&](size_t, size_t first, auto chosen, auto choices) {
        for (size_t i = 0, word = first / 64; i < choices.size(); ++i, ++word) {
          triples.product.words[word] ^= ot::lowest_bits(&chosen[64 * i]);
          triples.a.words[word] = choices[i];
        }
      });
  return triples;
}

// The protocol of cross_products.cc, 64 instances at a time: our a meets the peer's b.
BitTriples from_random_ots(AdditiveMpc& mpc, std::span<const size_t> peers, size_t words) {
  if (peers.size() == 1) return for_a_pair(mpc, peers.front(), words);
  BitTriples triples{mpc.random_bits(words), mpc.random_bits(words), Bits(words)};
  const uint64_t* a = triples.a.words.data();
  const uint64_t* b = triples.b.words.data();
  uint64_t* cross = triples.product.words.data();

  struct Message {
    uint64_t flips;
    uint64_t corrections;
  };
  std::vector<ot::Transfers::Demand> demands;
  std::vector<Message*> out;
  std::vector<const Message*> in;
  for (const size_t peer : peers) {
    const size_t size = words * sizeof(Message);
    demands.push_back({peer, 64 * words, 64 * words});
    out.push_back(reinterpret_cast<Message*>(mpc.postbox().to(peer, size).data()));
    in.push_back(reinterpret_cast<Message*>(mpc.postbox().from(peer, size).data()));
  }
  mpc.transfers().run(
      demands,
      [&](size_t p, size_t first, auto zeros, auto ones) {
        for (size_t at = 0, word = first / 64; at < zeros.size(); at += 64, ++word) {
          const uint64_t pads = ot::lowest_bits(&zeros[at]);
          cross[word] ^= pads;
          out[p][word].corrections = pads ^ ot::lowest_bits(&ones[at]) ^ b[word];
        }
      },
      [&](size_t p, size_t first, auto chosen, auto choices) {
        for (size_t i = 0, word = first / 64; i < choices.size(); ++i, ++word) {
          cross[word] ^= ot::lowest_bits(&chosen[64 * i]);
          out[p][word].flips = choices[i] ^ a[word];
        }
      });
  mpc.postbox().exchange();
  for (size_t p = 0; p < peers.size(); ++p) {
    for (size_t word = 0; word < words; ++word) {
      const uint64_t choices = out[p][word].flips ^ a[word];
      cross[word] ^= (in[p][word].flips & b[word]) ^ (choices & in[p][word].corrections);
    }
  }
  return triples;
}

}  // namespace

size_t bit_triples_per_call(const AdditiveMpc& mpc, PartyRange group) {
  const size_t bytes_per_word = mpc.variant() == Variant::kPaper ? 512 : 32;
  const size_t words =
      AdditiveMpc::kRoundBytes / bytes_per_word / std::max<size_t>(group.size() - 1, 1);
  return words / kShortWordGroup * kShortWordGroup;
}

BitTriples make_bit_triples(AdditiveMpc& mpc, PartyRange group, size_t words) {
  const std::vector<size_t> peers = group.without(mpc.id());
  BitTriples triples = mpc.variant() == Variant::kPaper ? from_short_secrets(mpc, peers, words)
                                                        : from_random_ots(mpc, peers, words);
  for (size_t i = 0; i < triples.a.size(); ++i) {
    triples.product.words[i] ^= triples.a.words[i] & triples.b.words[i];
  }
  return triples;
}

}  // namespace reprise::gmpfhe
