// Random OTs between this party and every other, in both directions. In each, the sender gets two
// random labels, and the receiver a random bit and the label that it names.
//
// Passively secure: the sender learns nothing of the bit, nor the receiver of the other label.
// Every party makes a Transfers, and then calls run() with its demands as often as it likes.
#pragma once

#include <memory>
#include <vector>

#include "core/random.h"
#include "net/postbox.h"
#include "ot/correlated.h"
#include "ot/hash.h"

namespace reprise::ot {

enum class Method { kIknp, kSilent };

class Transfers {
 public:
  // How many OTs to run with one peer, in multiples of 64. The peer asks for the mirror image.
  struct Demand {
    size_t peer;
    size_t sent;
    size_t received;
  };

  // These get the OTs of demand number `demand` from `first` on, in multiples of 64.
  using OnSent = std::function<void(size_t demand, size_t first, std::span<const Label> zeros,
                                    std::span<const Label> ones)>;
  using OnReceived = std::function<void(size_t demand, size_t first, std::span<const Label> chosen,
                                        std::span<const uint64_t> choice_bits)>;

  // Runs the base OTs among ids 0 to parties - 1. All give the same fresh `public_seed`.
  Transfers(net::Mesh& mesh, Prg& prg, size_t parties, Method method, const Seed& public_seed);

  // Without the messages, which grow with the demands.
  static size_t memory_bytes(size_t parties, Method method);

  // One round.
  void run(std::span<const Demand> demands, const OnSent& on_sent, const OnReceived& on_received);

 private:
  // One direction with one peer.
  struct Stream {
    std::unique_ptr<CorrelatedEnd> end;
    uint64_t number = 0;   // the same at both ends, and no other stream's
    uint64_t batches = 0;  // hashed so far
  };
  struct Ends {
    Label offset;
    Stream sender;
    Stream receiver;
  };
  struct BaseOts;
  using OnLabels = std::function<void(size_t demand, size_t first, std::span<const Label>)>;

  std::vector<BaseOts> run_base_ots(std::span<const size_t> peers, Prg& prg);
  void start_silent(std::span<const BaseOts> bases, const Seed& public_seed, Prg& prg);
  void correlate(std::span<const Demand> demands, const OnLabels& on_sent,
                 const OnLabels& on_received);

  net::Postbox postbox_;
  Hash hash_;
  std::vector<Ends> ends_;
  Buffer<Label> zeros_;
  Buffer<Label> ones_;
};

}  // namespace reprise::ot
