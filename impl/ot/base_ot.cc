#include "ot/base_ot.h"

#include <algorithm>

#include "core/hash.h"
#include "core/secrets.h"

namespace reprise::ot {

using ristretto::Point;

Seed derive_key(uint64_t index, const Point& offer, const Point& reply, const Point& shared) {
  struct Transcript {
    uint64_t index;
    std::array<Point, 3> points;
  };
  const Secrets<Transcript> transcript = {{index, {offer, reply, shared}}};
  const Digest digest = sha256(bytes_of(transcript));
  Seed key;
  std::copy_n(digest.begin(), key.size(), key.begin());
  return key;
}

BaseSender::BaseSender(Prg& prg)
    : secret_(ristretto::random_scalar(prg)), offer_(ristretto::times_generator(secret_)) {}

std::vector<KeyPair> BaseSender::keys(std::span<const Point> replies) const {
  const Point gap = ristretto::multiply(secret_, offer_);
  std::vector<KeyPair> pairs;
  for (size_t i = 0; i < replies.size(); ++i) {
    const Point shared = ristretto::multiply(secret_, replies[i]);
    pairs.push_back({derive_key(i, offer_, replies[i], shared),
                     derive_key(i, offer_, replies[i], ristretto::subtract(shared, gap))});
  }
  return pairs;
}

BaseChoice choose(const Point& offer, Bytes choices, Prg& prg) {
  BaseChoice chosen;
  for (size_t i = 0; i < choices.size(); ++i) {
    const ristretto::Scalar secret = ristretto::random_scalar(prg);
    const Point blind = ristretto::times_generator(secret);
    const Point reply = ristretto::select(choices[i], blind, ristretto::add(blind, offer));
    chosen.replies.push_back(reply);
    chosen.keys.push_back(derive_key(i, offer, reply, ristretto::multiply(secret, offer)));
  }
  return chosen;
}

std::vector<KeyPair> send_base_ots(net::Mesh& mesh, Prg& prg, size_t peer, size_t count) {
  const BaseSender sender(prg);
  mesh.send(peer, sender.offer());
  std::vector<Point> replies(count);
  mesh.receive(peer, mutable_bytes_of(replies));
  return sender.keys(replies);
}

std::vector<Seed> receive_base_ots(net::Mesh& mesh, Prg& prg, size_t peer, Bytes choices) {
  Point offer;
  mesh.receive(peer, offer);
  BaseChoice chosen = choose(offer, choices, prg);
  mesh.send(peer, bytes_of(chosen.replies));
  return std::move(chosen.keys);
}

}  // namespace reprise::ot
