#include "leviosa/active_ot.h"

#include <algorithm>

#include "leviosa/ole/extension.h"

namespace reprise::leviosa {
namespace {

namespace ristretto = ot::ristretto;
using ot::Label;
using ristretto::Point;

constexpr size_t kColumns = ot::kIknpColumns;
constexpr size_t kSums = 128;  // an inconsistent matrix passes each with probability 1/2

using PointPair = std::array<Point, 2>;

struct BaseMessage {
  Point offer;
  std::array<PointPair, kColumns> pairs;
};

// The public key for choice c is pair[c] + offset_from(pair[1 - c]), so only one can be chosen.
Point offset_from(const Point& other, size_t chooser, size_t column, uint8_t choice) {
  std::array<uint8_t, sizeof(Point) + 3> input{static_cast<uint8_t>(chooser),
                                               static_cast<uint8_t>(column), choice};
  std::copy(other.begin(), other.end(), &input[3]);
  return ristretto::hash_to_point(input);
}

RandomOts make_base_ots(Party& party, Bytes choices) {
  const Buffer<ristretto::Scalar> secrets(kColumns + 1);
  for (ristretto::Scalar& secret : secrets) secret = ristretto::random_scalar(party.prg());
  BaseMessage own{ristretto::times_generator(secrets[kColumns]), {}};
  for (size_t k = 0; k < kColumns; ++k) {
    const Point other = ristretto::times_generator(ristretto::random_scalar(party.prg()));
    const Point chosen = ristretto::subtract(ristretto::times_generator(secrets[k]),
                                             offset_from(other, party.id(), k, choices[k]));
    own.pairs[k] = {ristretto::select(choices[k], chosen, other),
                    ristretto::select(choices[k], other, chosen)};
  }
  BaseMessage peer{};
  party.exchange(Flight::kBaseOts, bytes_of(std::span(&own, 1)),
                 mutable_bytes_of(std::span(&peer, 1)));

  RandomOts base{Buffer<ot::KeyPair>(kColumns), Buffer<Seed>(kColumns)};
  for (size_t k = 0; k < kColumns; ++k) {
    base.chosen[k] =
        ot::derive_key(2 * k + choices[k], peer.offer, ristretto::times_generator(secrets[k]),
                       ristretto::multiply(secrets[k], peer.offer));
    for (const uint8_t c : {0, 1}) {
      const Point key =
          ristretto::add(peer.pairs[k][c], offset_from(peer.pairs[k][1 - c], party.peer(), k, c));
      base.offered[k][c] =
          ot::derive_key(2 * k + c, own.offer, key, ristretto::multiply(secrets[kColumns], key));
    }
  }
  return base;
}

// Sums of random subsets of the rows. The last rows mask one sum each, and serve nothing else.
Buffer<Label> random_sums(const Buffer<Label>& rows, const Seed& challenge, Isa isa) {
  const size_t count = rows.size() - kSums;
  std::vector<Label> subsets(count);
  Prg(challenge, isa).fill(mutable_bytes_of(subsets));
  Buffer<Label> sums(kSums);
  std::copy_n(&rows[count], kSums, sums.begin());
  for (size_t row = 0; row < count; ++row) {
    for (const size_t half : {0, 1}) {
      for (uint64_t bits = subsets[row][half]; bits != 0; bits &= bits - 1) {
        sums[64 * half + std::countr_zero(bits)] ^= rows[row];
      }
    }
  }
  return sums;
}

Seed key_of(uint64_t index, Label row) {
  const Digest digest = sha256(bytes_of(std::array<uint64_t, 3>{index, row[0], row[1]}));
  Seed key;
  std::copy_n(digest.begin(), key.size(), key.begin());
  return key;
}

Buffer<uint8_t> random_bits(Prg& prg, size_t count) {
  Buffer<uint8_t> bits(count);
  prg.fill(bits);
  for (uint8_t& bit : bits) bit &= 1;
  return bits;
}

}  // namespace

RandomOts make_random_ots(Party& party, Bytes choices) {
  const Isa isa = party.field().isa();
  const Buffer<uint8_t> secret = random_bits(party.prg(), kColumns);
  const RandomOts base = make_base_ots(party, secret);

  const Buffer<uint8_t> padded = random_bits(party.prg(), choices.size() + kSums);
  std::copy(choices.begin(), choices.end(), padded.begin());
  std::vector<uint8_t> own_matrix(matrix_bytes(padded.size()));
  std::vector<uint8_t> peer_matrix(own_matrix.size());
  const Buffer<Label> chosen = extend_as_receiver(base.offered, padded, isa, own_matrix);
  party.exchange(Flight::kMatrix, own_matrix, peer_matrix);
  ot::MatrixSender sender(secret, base.chosen, isa);
  const Buffer<Label> zeros = extend_as_sender(sender, padded.size(), peer_matrix);
  const Label offset = sender.secret() | ot::kLowestBit;

  const Seed challenge = party.toss();
  const Buffer<Label> claimed(kSums);
  party.exchange(Flight::kMatrixSums, bytes_of(random_sums(chosen, challenge, isa)),
                 mutable_bytes_of(claimed));
  for (Label& sum : claimed) sum ^= offset & -(sum[0] & 1);
  party.require(Check::kMatrix,
                same_bytes(bytes_of(claimed), bytes_of(random_sums(zeros, challenge, isa))));

  RandomOts ots{Buffer<ot::KeyPair>(choices.size()), Buffer<Seed>(choices.size())};
  for (size_t i = 0; i < choices.size(); ++i) {
    ots.offered[i] = {key_of(i, zeros[i]), key_of(i, zeros[i] ^ offset)};
    ots.chosen[i] = key_of(i, chosen[i]);
  }
  return ots;
}

}  // namespace reprise::leviosa
