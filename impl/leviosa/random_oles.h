// The offline phase: random OLEs for every virtual server, from the passive black box.
//
// A sender's slope and intercept, a receiver's point and the coins of both come from their seeds
// for that server. So only the receiver's result is stored, and a watcher can replay the rest.
//
// That replay is what makes them actively secure. Both parties call make(), and Servers calls
// take().
#pragma once

#include "leviosa/ole/passive_ole.h"
#include "leviosa/watchlist.h"

namespace reprise::leviosa {

enum class Batching {
  kPerServer,
  // Not actively secure. A batch that holds several servers' OLEs cannot be replayed, so only the
  // results are checked, and one malformed request can expose all of its servers.
  kAcrossServers,
};

class RandomOles {
 public:
  RandomOles(Party& party, const Watchlist& watchlist, PassiveOle& passive, Batching batching,
             Who senders);

  static size_t memory_bytes(const CodeParameters& parameters, size_t count);

  // Makes `count` for each server, in place of any that are left.
  void make(size_t count);

  size_t left() const { return count_ - taken_; }
  // Uses up `count` of each server's, and returns their position in the seeds' streams.
  uint64_t take(size_t count);
  // slope * point + intercept, from that position on.
  ConstVector results(size_t server, uint64_t position, size_t count) const;

 private:
  using Fingerprint = std::array<uint8_t, 16>;
  using Transcript = std::array<Fingerprint, 3>;  // of the peer's invitation, request and reply

  // A range of all servers' OLEs, laid end to end.
  struct Batch {
    size_t first;
    size_t size;
  };

  size_t batches_per_server() const { return divide_up(count_, passive_.largest_batch()); }
  std::vector<Batch> cut_into_batches() const;
  Vector own_inputs(Stream stream, Batch batch, const Buffer<Element>& storage);
  Seed coins_of(const Seed& seed, Stream stream, Batch batch);
  Seed own_coins(Stream stream, Batch batch);
  Fingerprint fingerprint(Bytes message) const;

  void run(std::span<const Batch> batches, std::span<Transcript> transcripts);
  bool replays(const Seed& peer_seed, Batch batch, const Transcript& transcript);
  bool results_fit(const Seed& peer_seed, size_t server);

  Party& party_;
  const Watchlist& watchlist_;
  PassiveOle& passive_;
  Batching batching_;
  bool sends_;
  bool receives_;
  bool needs_hmac_ = party_.parameters().soundness_bits(party_.field()) > 80;
  Expander expander_;
  Buffer<uint8_t> fingerprint_key_{32};
  Buffer<Seed> private_seed_{1};

  uint64_t start_ = 0;
  size_t count_ = 0;
  size_t taken_ = 0;
  Buffer<Element> results_;

  Buffer<Element> slopes_;
  Buffer<Element> intercepts_;
  Buffer<Element> points_;
  Buffer<uint8_t> outgoing_;
  std::array<Buffer<uint8_t>, 3> incoming_;
};

}  // namespace reprise::leviosa
