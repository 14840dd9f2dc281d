#include "hss/scheme/two_party.h"

#include "hss/scheme/encrypt.h"

namespace reprise::hss {
namespace {

// Passive parties need no commitments.
Seed joint_seed(net::Mesh& mesh, Prg& prg) {
  const size_t peer = 1 - mesh.id();
  const Seed mine = prg.seed();
  Seed joint;
  mesh.exchange({peer, mine}, {peer, joint});
  for (size_t i = 0; i < joint.size(); ++i) joint[i] ^= mine[i];
  return joint;
}

Integers flatten(const MemoryShare& share) {
  Integers numbers = share.keyed;
  numbers.push_back(share.value);
  return numbers;
}

MemoryShare unflatten(const Integers& numbers) {
  return {numbers.back(), {numbers.begin(), numbers.end() - 1}};
}

// Bounds the shares of a key that come from share_digits().
size_t key_share_bits(const KeyParameters& parameters) {
  return bit_length(parameters.largest_key()) + parameters.group().masking_bits() + 16;
}

}  // namespace

TwoParty::TwoParty(net::Mesh& mesh, Prg& prg)
    : mesh_(&mesh),
      id_(mesh.id()),
      prg_(&prg),
      coins_(prg.fork()),
      transfers_(mesh, prg, 2, ot::Method::kIknp, joint_seed(mesh, prg)) {}

// For each OT, the sender's numbers minus the receiver's are the choice times the `length` offered
// ones. That holds modulo 2^bits, and over the integers unless an offer is nearly as long.
std::vector<Integers> TwoParty::multiply_obliviously(size_t sender,
                                                     const std::vector<Integers>& offers,
                                                     Bytes choices, size_t length, size_t bits) {
  const bool sending = id_ == sender;
  const size_t peer = 1 - id_;
  const size_t count = choices.size();
  const size_t padded = divide_up(count, 64) * 64;
  const size_t width = divide_up(bits, 8);

  std::vector<std::array<Seed, 2>> seeds(padded);  // the receiver has only its own, at 0
  std::vector<uint8_t> swaps(padded / 8);
  const ot::Transfers::Demand demand{peer, sending ? padded : 0, sending ? 0 : padded};
  transfers_.run(
      {&demand, 1},
      [&](size_t, size_t first, std::span<const ot::Label> zeros, std::span<const ot::Label> ones) {
        for (size_t i = 0; i < zeros.size(); ++i) {
          seeds[first + i] = {std::bit_cast<Seed>(zeros[i]), std::bit_cast<Seed>(ones[i])};
        }
      },
      [&](size_t, size_t first, std::span<const ot::Label> chosen, std::span<const uint64_t> made) {
        for (size_t i = 0; i < chosen.size(); ++i)
          seeds[first + i][0] = std::bit_cast<Seed>(chosen[i]);
        std::memcpy(&swaps[first / 8], made.data(), chosen.size() / 8);
      });

  std::vector<uint8_t> corrections(count * length * width);
  if (sending) {
    mesh_->receive(peer, swaps);
  } else {
    for (size_t i = 0; i < count; ++i) swaps[i / 8] ^= choices[i] << i % 8;
    mesh_->send(peer, swaps);
    mesh_->receive(peer, corrections);
  }
  std::vector<Integers> shares(count, Integers(length));
  for (size_t i = 0; i < count; ++i) {
    const size_t zero = sending ? swaps[i / 8] >> i % 8 & 1 : 0;
    Prg own(seeds[i][zero], prg_->isa());
    Prg other(seeds[i][1 - zero], prg_->isa());
    for (size_t j = 0; j < length; ++j) {
      const MutableBytes field = MutableBytes(corrections).subspan((i * length + j) * width, width);
      Integer& share = shares[i][j];
      share = random_bits(own, 8 * width);
      if (sending) {
        to_bytes(low_bits(share - offers[i][j] - random_bits(other, 8 * width), 8 * width), field);
      } else {
        share = low_bits(share + choices[i] * from_bytes(field), 8 * width);
      }
    }
  }
  if (sending) mesh_->send(peer, corrections);
  return shares;
}

// A digit is u + v mod B, for server 0's u and server 1's v. Server 1 chooses with the unit vector
// of v, so the digit stays below B, where a sum of two keys would double every payload.
Integers TwoParty::share_digits(const KeyParameters& parameters) {
  const size_t base = parameters.shape().base;
  std::vector<Integers> offers;
  std::vector<uint8_t> choices;
  for (size_t i = 0; i < parameters.digits(); ++i) {
    const size_t mine = random_below(coins_, base).get_ui();
    for (size_t v = 0; v < base; ++v) {
      offers.push_back({(mine + v) % base});
      choices.push_back(v == mine ? 1 : 0);
    }
  }
  const size_t bits = parameters.group().masking_bits() + 8;
  const std::vector<Integers> products = multiply_obliviously(0, offers, choices, 1, bits);
  Integers digits(parameters.digits());
  for (size_t i = 0; i < products.size(); ++i) digits[i / base] += products[i][0];
  return digits;
}

// Server 0's elements over server 1's. The result and one's own give the other's, so nothing more
// is revealed.
Integers TwoParty::divide_across(const Group& group, const Integers& mine) {
  BinaryWriter sent;
  for (const Integer& element : mine) group.put(sent, element);
  std::vector<uint8_t> received(sent.data().size());
  mesh_->exchange({1 - id_, bytes_of(sent.data())}, {1 - id_, received});
  Integers theirs;
  for (size_t at = 0; at < received.size(); at += group.bytes()) {
    theirs.push_back(from_bytes(Bytes(received).subspan(at, group.bytes())));
    if (!group.contains(theirs.back())) {
      fail(Fault::kProtocol, "{} sent an element outside the group", mesh_->name_of(1 - id_));
    }
  }
  return id_ == 0 ? group.divide(mine, theirs) : group.divide(theirs, mine);
}

// The pad is b0 ^ b1. Times a server's own share s, that is b0 s + b1 (1 - 2 b0) s: one OT each.
std::vector<MemoryShare> TwoParty::share_pads(const EvaluationKey& key, size_t count) {
  if (count == 0) return {};
  const KeyParameters& parameters = key.public_key.parameters;
  std::vector<uint8_t> bits;
  std::vector<Integers> offers;
  std::vector<MemoryShare> pads;
  for (size_t i = 0; i < count; ++i) {
    const int bit = random_bits(coins_, 1) != 0 ? 1 : 0;
    bits.push_back(bit);
    offers.push_back(flatten((1 - 2 * bit) * key.one));
    pads.push_back(bit * key.one);
  }
  for (const size_t sender : {0, 1}) {
    const std::vector<Integers> products =
        multiply_obliviously(sender, offers, bits, parameters.keys() + 1,
                             key_share_bits(parameters) + parameters.group().masking_bits());
    for (size_t i = 0; i < count; ++i) pads[i] = pads[i] + unflatten(products[i]);
  }
  return pads;
}

EvaluationKey TwoParty::generate_key(const Group& group, const KeyShape& shape, size_t pads) {
  check_pads(shape, pads);
  const KeyParameters parameters(group, shape, joint_seed(*mesh_, *prg_));
  // Section 4.1: <c_i> by OT, and <c> = sum of B^(i-1) <c_i>.
  Integers messages = share_digits(parameters);
  const MemoryShare one{id_ == 0 ? 1 : 0, parameters.keys_from(messages)};
  messages.insert(messages.begin(), one.value);

  // g^c = g^<c>_0 / g^<c>_1
  Integers powers;
  for (const Integer& share : one.keyed) powers.push_back(group.generator_to(share));
  const Integers elements = divide_across(group, powers);
  // Each encrypts its shares of 1 and of the digits, and the quotient encrypts the values.
  const Encryption mine = Rerandomiser(parameters, elements, *prg_).encrypt_exponents(messages);
  const Encryption joint{divide_across(group, mine.firsts), divide_across(group, mine.seconds)};

  EvaluationKey key{
      {parameters, elements, joint}, id_, joint_seed(*mesh_, *prg_), prg_->seed(), one, {}};
  key.pads = share_pads(key, pads);
  return key;
}

// Figure 2: y c = y <c>_0 - y <c>_1. An OT shares the first term, and server 1 has the second.
std::vector<MemoryShare> TwoParty::load_bits(const EvaluationKey& key, Bytes bits) {
  const KeyParameters& parameters = key.public_key.parameters;
  const std::vector<Integers> products = multiply_obliviously(
      0, std::vector(id_ == 0 ? bits.size() : 0, key.one.keyed), bits, parameters.keys(),
      key_share_bits(parameters) + parameters.group().masking_bits());
  std::vector<MemoryShare> shares;
  for (size_t i = 0; i < bits.size(); ++i) {
    const int bit = bits[i];
    const MemoryShare product{0, products[i]};
    shares.push_back(id_ == 0 ? product : product + bit * MemoryShare{-1, key.one.keyed});
  }
  return shares;
}

}  // namespace reprise::hss
