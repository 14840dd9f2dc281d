#include "leviosa/random_oles.h"

#include <openssl/evp.h>

#include <algorithm>

#include "core/openssl.h"

namespace reprise::leviosa {
namespace {

constexpr size_t kGroupBytes = 16 * kMiB;  // of one direction's three messages
constexpr size_t kGroupBatches = 256;      // so that slow batches do not keep the peer waiting long

enum Message : size_t { kInvitation, kRequest, kReply };

}  // namespace

RandomOles::RandomOles(Party& party, const Watchlist& watchlist, PassiveOle& passive,
                       Batching batching, Who senders)
    : party_(party),
      watchlist_(watchlist),
      passive_(passive),
      batching_(batching),
      sends_(includes(senders, party.id())),
      receives_(includes(senders, party.peer())),
      expander_(party.field()),
      slopes_(passive.largest_batch()),
      intercepts_(passive.largest_batch()),
      points_(passive.largest_batch()) {
  party.prg().fill(fingerprint_key_);
  private_seed_[0] = party.prg().seed();
}

size_t RandomOles::memory_bytes(const CodeParameters& parameters, size_t count) {
  return parameters.length * count * sizeof(Element) + 6 * kGroupBytes;
}

// The checks wait until all is sent: then their time depends on t alone, and not on which servers
// are watched. Until they pass, nothing here touches an input.
void RandomOles::make(size_t count) {
  start_ += count_;
  count_ = count;
  taken_ = 0;
  if (count == 0) return;
  if (receives_) results_.ensure(party_.parameters().length * count);

  const std::vector<Batch> batches = cut_into_batches();
  std::vector<Transcript> transcripts(batches.size());
  const size_t group = std::min(
      kGroupBatches, divide_up(kGroupBytes, passive_.message_bytes(batches[0].size).total()));
  for (size_t first = 0; first < batches.size(); first += group) {
    const size_t size = std::min(group, batches.size() - first);
    run({&batches[first], size}, {&transcripts[first], size});
  }

  bool passed = true;
  for (size_t i = 0; i < watchlist_.watched.size(); ++i) {
    const size_t server = watchlist_.watched[i];
    if (batching_ == Batching::kAcrossServers) {
      if (receives_) passed &= results_fit(watchlist_.peer_seeds[i], server);
      continue;
    }
    for (size_t b = server * batches_per_server(); b < (server + 1) * batches_per_server(); ++b) {
      passed &= replays(watchlist_.peer_seeds[i], batches[b], transcripts[b]);
    }
  }
  party_.require(Check::kReplay, passed);
}

uint64_t RandomOles::take(size_t count) {
  if (count > left()) throw std::logic_error("too few random OLEs");
  taken_ += count;
  return start_ + taken_ - count;
}

ConstVector RandomOles::results(size_t server, uint64_t position, size_t count) const {
  return results_.subspan(server * count_ + (position - start_), count);
}

std::vector<RandomOles::Batch> RandomOles::cut_into_batches() const {
  const size_t total = party_.parameters().length * count_;
  const size_t unbroken = batching_ == Batching::kPerServer ? count_ : total;
  std::vector<Batch> batches;
  for (size_t first = 0; first < total; first += batches.back().size) {
    batches.push_back({first, std::min(passive_.largest_batch(), unbroken - first % unbroken)});
  }
  return batches;
}

Vector RandomOles::own_inputs(Stream stream, Batch batch, const Buffer<Element>& storage) {
  for (size_t done = 0; done < batch.size;) {
    const size_t at = batch.first + done;
    const size_t size = std::min(batch.size - done, count_ - at % count_);
    expander_.elements(watchlist_.seeds[at / count_], stream, start_ + at % count_,
                       storage.subspan(done, size));
    done += size;
  }
  return storage.first(batch.size);
}

Seed RandomOles::coins_of(const Seed& seed, Stream stream, Batch batch) {
  return expander_.derive(seed, stream, start_ + batch.first % count_);
}

Seed RandomOles::own_coins(Stream stream, Batch batch) {
  if (batching_ == Batching::kPerServer) {
    return coins_of(watchlist_.seeds[batch.first / count_], stream, batch);
  }
  return expander_.derive(private_seed_[0], stream,
                          start_ * party_.parameters().length + batch.first);
}

// Stands for a message until the replay. Poly1305 is a universal hash: under a key that never
// leaves this party, two different messages collide with probability below 2^-80. More security
// than that takes the slower HMAC.
RandomOles::Fingerprint RandomOles::fingerprint(Bytes message) const {
  Fingerprint tag{};
  if (message.empty()) return tag;
  std::array<uint8_t, 32> whole{};
  require_openssl(EVP_Q_mac(nullptr, needs_hmac_ ? "HMAC" : "POLY1305", nullptr,
                            needs_hmac_ ? "SHA256" : nullptr, nullptr, fingerprint_key_.data(),
                            fingerprint_key_.size(), message.data(), message.size(), whole.data(),
                            whole.size(), nullptr) != nullptr);
  std::copy_n(whole.begin(), tag.size(), tag.begin());
  return tag;
}

void RandomOles::run(std::span<const Batch> batches, std::span<Transcript> transcripts) {
  // One flight: write(i, out) makes this party's message for batch i. Returns the peer's.
  const auto fly = [&](Flight flight, Message message, auto write) {
    const bool speaks = message == kRequest ? receives_ : sends_;
    const bool listens = message == kRequest ? sends_ : receives_;
    std::vector<size_t> ends{0};
    for (const Batch batch : batches) {
      const PassiveOle::Sizes sizes = passive_.message_bytes(batch.size);
      ends.push_back(ends.back() +
                     std::array{sizes.invitation, sizes.request, sizes.reply}[message]);
    }
    outgoing_.ensure(ends.back());
    incoming_[message].ensure(ends.back());
    for (size_t i = 0; speaks && i < batches.size(); ++i) {
      write(i, outgoing_.subspan(ends[i], ends[i + 1] - ends[i]));
    }
    party_.exchange(flight, outgoing_.first(speaks ? ends.back() : 0),
                    incoming_[message].first(listens ? ends.back() : 0));
    std::vector<Bytes> heard;
    for (size_t i = 0; listens && i < batches.size(); ++i) {
      heard.emplace_back(incoming_[message].subspan(ends[i], ends[i + 1] - ends[i]));
      transcripts[i][message] = fingerprint(heard.back());
    }
    return heard;
  };

  const auto invitations = fly(Flight::kInvitations, kInvitation, [&](size_t i, MutableBytes out) {
    passive_.invite(own_coins(Stream::kSenderCoins, batches[i]), out);
  });
  const auto requests = fly(Flight::kRequests, kRequest, [&](size_t i, MutableBytes out) {
    passive_.request(own_coins(Stream::kReceiverCoins, batches[i]),
                     own_inputs(Stream::kPoint, batches[i], points_), invitations[i], out);
  });
  const auto replies = fly(Flight::kReplies, kReply, [&](size_t i, MutableBytes out) {
    passive_.reply(own_coins(Stream::kSenderCoins, batches[i]),
                   own_inputs(Stream::kSlope, batches[i], slopes_),
                   own_inputs(Stream::kIntercept, batches[i], intercepts_), requests[i], out);
  });
  for (size_t i = 0; i < replies.size(); ++i) {
    passive_.finish(own_coins(Stream::kReceiverCoins, batches[i]),
                    own_inputs(Stream::kPoint, batches[i], points_), invitations[i], replies[i],
                    results_.subspan(batches[i].first, batches[i].size));
  }
}

// Plays both sides of the batch again, and compares every message of the peer's.
bool RandomOles::replays(const Seed& peer_seed, Batch batch, const Transcript& transcript) {
  const PassiveOle::Sizes sizes = passive_.message_bytes(batch.size);
  const MutableBytes invitation = incoming_[kInvitation].first(sizes.invitation);
  const MutableBytes request = incoming_[kRequest].first(sizes.request);
  const MutableBytes reply = incoming_[kReply].first(sizes.reply);
  const auto peer_inputs = [&](Stream stream, const Buffer<Element>& storage) {
    expander_.elements(peer_seed, stream, start_ + batch.first % count_, storage.first(batch.size));
    return storage.first(batch.size);
  };

  Transcript expected{};
  if (sends_) {
    passive_.invite(own_coins(Stream::kSenderCoins, batch), invitation);
    passive_.request(coins_of(peer_seed, Stream::kReceiverCoins, batch),
                     peer_inputs(Stream::kPoint, points_), invitation, request);
    expected[kRequest] = fingerprint(request);
  }
  if (receives_) {
    const Seed peer_coins = coins_of(peer_seed, Stream::kSenderCoins, batch);
    passive_.invite(peer_coins, invitation);
    passive_.request(own_coins(Stream::kReceiverCoins, batch),
                     own_inputs(Stream::kPoint, batch, points_), invitation, request);
    passive_.reply(peer_coins, peer_inputs(Stream::kSlope, slopes_),
                   peer_inputs(Stream::kIntercept, intercepts_), request, reply);
    expected[kInvitation] = fingerprint(invitation);
    expected[kReply] = fingerprint(reply);
  }
  return same_bytes(bytes_of(expected), bytes_of(transcript));
}

bool RandomOles::results_fit(const Seed& peer_seed, size_t server) {
  const Buffer<Element> slopes(count_);
  const Buffer<Element> points(count_);
  const Buffer<Element> expected(count_);
  expander_.elements(peer_seed, Stream::kSlope, start_, slopes);
  expander_.elements(peer_seed, Stream::kIntercept, start_, expected);
  expander_.elements(watchlist_.seeds[server], Stream::kPoint, start_, points);
  party_.field().add_product(expected, slopes, points);
  return same_bytes(bytes_of(expected), bytes_of(results(server, start_, count_)));
}

}  // namespace reprise::leviosa
