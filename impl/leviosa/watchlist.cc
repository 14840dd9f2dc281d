// OT j offers seed j or share j of a secret K, which takes n - t shares to find and must be handed
// back. This is Shamir's sharing in its dual form, which works on random OTs and takes one NTT:
// with S_i the sum of share_j * x_j^i, the sender publishes S_0 ... S_(t-1), and K is S_t. If the
// monic V of degree t vanishes at the watched points, the sum of share_j * V(x_j) needs no watched
// share and equals K plus the sum of V_i * S_i. With t + 1 shares missing, K is uniform.
#include "leviosa/watchlist.h"

#include <algorithm>
#include <cstring>

#include "leviosa/active_ot.h"

namespace reprise::leviosa {
namespace {

constexpr size_t kSecretElements = 3;  // of 64 bits, each shared by itself
using Secret = std::array<Element, kSecretElements>;

Digest digest_of(const Secret& secret) { return sha256(bytes_of(secret)); }

class DualSharing {
 public:
  DualSharing(const CodeParameters& parameters, Isa isa)
      : field_(kPrime64, isa),
        servers_(parameters.length),
        missing_(parameters.watched),
        points_(std::bit_ceil(servers_)),
        transform_(math::Ntt<Element>::cyclic(field_, points_, isa)) {}

  size_t syndrome_count() const { return kSecretElements * missing_; }

  // key_of(j) is the OT key that expands to share j.
  template <class KeyOf>
  Buffer<Element> shares_from(KeyOf key_of) const {
    Expander expander(field_);
    Buffer<Element> shares(servers_ * kSecretElements);
    for (size_t j = 0; j < servers_; ++j) {
      expander.elements(key_of(j), Stream{}, 0,
                        shares.subspan(j * kSecretElements, kSecretElements));
    }
    return shares;
  }

  // The inverse transform sums over powers of 1 / x_j, and divides by the number of points.
  Secret deal(ConstVector shares, Vector syndromes) {
    Secret secret{};
    const Buffer<Element> sums(points_);
    for (size_t part = 0; part < kSecretElements; ++part) {
      std::fill(sums.begin(), sums.end(), 0);
      for (size_t j = 0; j < servers_; ++j) sums[j] = shares[j * kSecretElements + part];
      transform_.inverse(sums);
      for (size_t i = 0; i <= missing_; ++i) {
        (i < missing_ ? syndromes[part * missing_ + i] : secret[part]) =
            field_.multiply(sums[(points_ - i) % points_], points_);
      }
    }
    return secret;
  }

  // K = sum of share_j V(x_j), less the sum of V_i S_i.
  Secret recover(ConstVector shares, std::span<const size_t> watched, ConstVector syndromes) {
    const Buffer<Element> vanishing = vanishing_at(watched);
    const Buffer<Element> weights(points_);
    std::copy(vanishing.begin(), vanishing.end(), weights.begin());
    transform_.forward(weights);
    Secret secret{};
    for (size_t part = 0; part < kSecretElements; ++part) {
      Element& sum = secret[part];
      for (size_t j = 0; j < servers_; ++j) {
        sum = field_.add(sum, field_.multiply(weights[j], shares[j * kSecretElements + part]));
      }
      for (size_t i = 0; i < missing_; ++i) {
        sum = field_.subtract(sum, field_.multiply(vanishing[i], syndromes[part * missing_ + i]));
      }
    }
    return secret;
  }

 private:
  Buffer<Element> vanishing_at(std::span<const size_t> watched) {
    const Buffer<Element> points(points_);
    points[1] = 1;
    transform_.forward(points);
    Buffer<Element> product(missing_ + 1);
    product[0] = 1;
    for (size_t degree = 1; degree <= missing_; ++degree) {
      const Element root = points[watched[degree - 1]];
      for (size_t i = degree + 1; i-- > 0;) {
        product[i] = field_.subtract(i > 0 ? product[i - 1] : 0, field_.multiply(product[i], root));
      }
    }
    return product;
  }

  Field field_;
  size_t servers_;
  size_t missing_;
  size_t points_;
  math::Ntt<Element> transform_;
};

}  // namespace

Watchlist set_up_watchlist(Party& party) {
  const size_t servers = party.parameters().length;
  Watchlist list{Buffer<Seed>(servers), party.choose_watched(),
                 Buffer<Seed>(party.parameters().watched)};
  const Buffer<uint8_t> choices(servers);
  for (const size_t server : list.watched) choices[server] = 1;
  const RandomOts ots = make_random_ots(party, choices);
  for (size_t j = 0; j < servers; ++j) list.seeds[j] = ots.offered[j][1];
  for (size_t i = 0; i < list.peer_seeds.size(); ++i) {
    list.peer_seeds[i] = ots.chosen[list.watched[i]];
  }

  // The syndromes, and then the hash of K.
  DualSharing sharing(party.parameters(), party.field().isa());
  const size_t count = sharing.syndrome_count();
  std::vector<Element> own(count + sizeof(Digest) / sizeof(Element));
  std::vector<Element> peer(own.size());
  const Secret secret =
      sharing.deal(sharing.shares_from([&](size_t j) { return ots.offered[j][0]; }), own);
  std::memcpy(&own[count], digest_of(secret).data(), sizeof(Digest));
  party.exchange(Flight::kSyndromes, bytes_of(own), mutable_bytes_of(peer));

  // After bad syndromes the value found depends on the watched set, so it must not go back.
  const Secret found = sharing.recover(sharing.shares_from([&](size_t j) { return ots.chosen[j]; }),
                                       list.watched, peer);
  party.require(Check::kSecret,
                same_bytes(digest_of(found), bytes_of(std::span(peer).subspan(count))));
  Secret returned{};
  party.exchange(Flight::kSecret, bytes_of(found), mutable_bytes_of(returned));
  party.require(Check::kSecret, same_bytes(bytes_of(returned), bytes_of(secret)));
  return list;
}

}  // namespace reprise::leviosa
