#include "ot/transfers.h"

#include <algorithm>

#include "ot/iknp.h"
#include "ot/silent.h"
#include "ot/soft_spoken.h"

namespace reprise::ot {
namespace {

using ristretto::Point;

std::span<Point> points_in(MutableBytes message) {
  return {reinterpret_cast<Point*>(message.data()), message.size() / sizeof(Point)};
}

}  // namespace

// With one peer. An extension's sender chooses in its base OTs, and its receiver has the pairs.
struct Transfers::BaseOts {
  size_t peer = 0;
  Buffer<uint8_t> choices{kIknpColumns};
  std::vector<Seed> chosen{};
  std::vector<KeyPair> pairs{};
};

Transfers::Transfers(net::Mesh& mesh, Prg& prg, size_t parties, Method method,
                     const Seed& public_seed)
    : postbox_(mesh),
      hash_(public_seed, prg.isa()),
      ends_(parties),
      zeros_(Hash::kBatch),
      ones_(Hash::kBatch) {
  std::vector<size_t> peers;
  for (size_t peer = 0; peer < parties; ++peer) {
    if (peer != mesh.id()) peers.push_back(peer);
  }
  const std::vector<BaseOts> bases = run_base_ots(peers, prg);
  for (const BaseOts& base : bases) {
    Ends& ends = ends_[base.peer];
    ends.offset = row_of_choices(base.choices) | kLowestBit;
    ends.sender.number = mesh.id() * parties + base.peer;
    ends.receiver.number = base.peer * parties + mesh.id();
    if (method == Method::kIknp) {
      ends.sender.end = std::make_unique<IknpSender>(base.choices, base.chosen, prg.isa());
      ends.receiver.end = std::make_unique<IknpReceiver>(base.pairs, prg);
    }
  }
  if (method == Method::kSilent) start_silent(bases, public_seed, prg);
}

size_t Transfers::memory_bytes(size_t parties, Method method) {
  if (method == Method::kIknp) return (parties + 3) * kMiB;
  // Each direction holds both stocks while it starts, and one at a time holds two to restock.
  const size_t main = SilentEnd::memory_bytes(kMainLpn);
  return (parties - 1) * (kMiB + 2 * (SilentEnd::memory_bytes(kStartingLpn) + main)) + main;
}

std::vector<Transfers::BaseOts> Transfers::run_base_ots(std::span<const size_t> peers, Prg& prg) {
  std::vector<BaseSender> senders;
  while (senders.size() < ends_.size()) senders.emplace_back(prg);
  std::vector<MutableBytes> messages(ends_.size());
  for (const size_t peer : peers) {
    points_in(postbox_.to(peer, sizeof(Point)))[0] = senders[peer].offer();
    messages[peer] = postbox_.from(peer, sizeof(Point));
  }
  postbox_.exchange();

  std::vector<BaseOts> bases;
  for (const size_t peer : peers) {
    BaseOts& base = bases.emplace_back(BaseOts{.peer = peer});
    prg.fill(base.choices);
    for (uint8_t& choice : base.choices) choice &= 1;
    BaseChoice choice = choose(points_in(messages[peer])[0], base.choices, prg);
    base.chosen = std::move(choice.keys);
    std::copy(choice.replies.begin(), choice.replies.end(),
              points_in(postbox_.to(peer, kIknpColumns * sizeof(Point))).begin());
    messages[peer] = postbox_.from(peer, kIknpColumns * sizeof(Point));
  }
  postbox_.exchange();

  for (BaseOts& base : bases) base.pairs = senders[base.peer].keys(points_in(messages[base.peer]));
  return bases;
}

// SoftSpokenOT makes the stock of the starting set, and part of one epoch of that the main set's.
void Transfers::start_silent(std::span<const BaseOts> bases, const Seed& public_seed, Prg& prg) {
  const Isa isa = prg.isa();
  Prg public_stream(public_seed, isa);
  std::vector<Buffer<Label>> sent(bases.size());
  std::vector<Buffer<Label>> received(bases.size());
  const auto spend_stocks_on = [&](const Lpn& lpn) {
    std::vector<Seed> seeds(ends_.size() * ends_.size());
    public_stream.fill(mutable_bytes_of(seeds));
    for (size_t i = 0; i < bases.size(); ++i) {
      auto& [offset, sender, receiver] = ends_[bases[i].peer];
      sender.end =
          std::make_unique<SilentEnd>(lpn, std::move(sent[i]), offset, seeds[sender.number], isa);
      receiver.end = std::make_unique<SilentEnd>(lpn, std::move(received[i]), std::nullopt,
                                                 seeds[receiver.number], isa);
    }
  };

  constexpr size_t kFirst = kStartingLpn.stock();
  const size_t size = soft_spoken::message_bytes(kFirst);
  std::vector<Bytes> messages;
  for (size_t i = 0; i < bases.size(); ++i) {
    const BaseOts& base = bases[i];
    received[i] = soft_spoken::receive(base.pairs, kFirst, prg, postbox_.to(base.peer, size));
    messages.emplace_back(postbox_.from(base.peer, size));
  }
  postbox_.exchange();
  for (size_t i = 0; i < bases.size(); ++i) {
    sent[i] = soft_spoken::send(bases[i].choices, bases[i].chosen, kFirst, isa, messages[i]);
  }
  spend_stocks_on(kStartingLpn);

  std::vector<Demand> demands;
  for (size_t i = 0; i < bases.size(); ++i) {
    demands.push_back({bases[i].peer, kMainLpn.stock(), kMainLpn.stock()});
    sent[i] = Buffer<Label>(kMainLpn.stock());
    received[i] = Buffer<Label>(kMainLpn.stock());
  }
  const auto store_in = [](std::vector<Buffer<Label>>& stocks) {
    return [&stocks](size_t demand, size_t first, std::span<const Label> labels) {
      std::copy(labels.begin(), labels.end(), &stocks[demand][first]);
    };
  };
  correlate(demands, store_in(sent), store_in(received));
  spend_stocks_on(kMainLpn);
}

void Transfers::correlate(std::span<const Demand> demands, const OnLabels& on_sent,
                          const OnLabels& on_received) {
  std::vector<std::function<void()>> listeners;
  for (size_t i = 0; i < demands.size(); ++i) {
    const size_t peer = demands[i].peer;
    const auto start = [&](CorrelatedEnd& end, size_t count, const OnLabels& on_labels) {
      const size_t size = end.message_bytes(count);
      const MutableBytes message =
          end.speaks() ? postbox_.to(peer, size) : postbox_.from(peer, size);
      const auto extend = [&end, &on_labels, count, message, i] {
        end.extend(count, message, [&](size_t first, std::span<const Label> labels) {
          on_labels(i, first, labels);
        });
      };
      if (end.speaks()) return extend();
      listeners.emplace_back(extend);
    };
    start(*ends_[peer].sender.end, demands[i].sent, on_sent);
    start(*ends_[peer].receiver.end, demands[i].received, on_received);
  }
  postbox_.exchange();
  for (const auto& extend : listeners) extend();
}

// Hashing breaks the correlation.
void Transfers::run(std::span<const Demand> demands, const OnSent& on_sent,
                    const OnReceived& on_received) {
  const auto hash_sent = [&](size_t demand, size_t first, std::span<const Label> labels) {
    for (size_t at = 0; at < labels.size(); at += Hash::kBatch) {
      const auto some = labels.subspan(at, std::min(Hash::kBatch, labels.size() - at));
      Ends& ends = ends_[demands[demand].peer];
      hash_.start_batch(ends.sender.number, ends.sender.batches++);
      hash_.apply(some, zeros_.data());
      hash_.apply(some, ones_.data(), ends.offset);
      on_sent(demand, first + at, zeros_.first(some.size()), ones_.first(some.size()));
    }
  };
  const auto hash_received = [&](size_t demand, size_t first, std::span<const Label> labels) {
    for (size_t at = 0; at < labels.size(); at += Hash::kBatch) {
      const auto some = labels.subspan(at, std::min(Hash::kBatch, labels.size() - at));
      std::array<uint64_t, Hash::kBatch / 64> choices;
      for (size_t i = 0; i < some.size() / 64; ++i) choices[i] = lowest_bits(&some[64 * i]);
      Stream& stream = ends_[demands[demand].peer].receiver;
      hash_.start_batch(stream.number, stream.batches++);
      hash_.apply(some, zeros_.data());
      on_received(demand, first + at, zeros_.first(some.size()),
                  std::span(choices).first(some.size() / 64));
    }
  };
  correlate(demands, hash_sent, hash_received);
}

}  // namespace reprise::ot
