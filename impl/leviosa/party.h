// One of the two parties: its field, its code, its private coins and its line to the peer. One of
// them may be actively corrupt, and the other then aborts or is right. A run stacks up like this:
//
//   Party party(mesh, prg, field, parameters);
//   const Watchlist watchlist = set_up_watchlist(party);
//   RandomOles oles(party, watchlist, passive_ole, Batching::kPerServer, Who::kBoth);
//   Servers servers(party, watchlist, oles);       // for Outer, TripleMaker or ActiveOle
//
// All that it encodes, says and checks passes through here, where a test can make it cheat.
#pragma once

#include "leviosa/algebra/code.h"
#include "leviosa/sizes/parameters.h"
#include "net/coin_toss.h"

namespace reprise::leviosa {

enum class Who { kParty0, kParty1, kBoth };

constexpr bool includes(Who who, size_t id) {
  return who == Who::kBoth || static_cast<size_t>(who) == id;
}

enum class BlockKind { kInput, kWired, kReduced, kMask };

enum class Flight {
  kBaseOts,
  kMatrix,
  kMatrixSums,
  kSyndromes,
  kSecret,
  kInvitations,
  kRequests,
  kReplies,
  kPaddedEntries,
  kDifferences,
  kAnswers,
  kTestOpening,
  kOutput,
};

enum class Check {
  kMatrix,
  kSecret,
  kReplay,
  kWatchlist,
  kDegree,
  kEquality,
  kPermutation,
  kMembership,
};

// By which a test waives it.
std::string_view name_of(Check check);

class Party {
 public:
  // What it exposes to a test: the steps "block" and "word", before and after encoding, and
  // "flight".
  struct Encoding {
    Party& party;
    BlockKind purpose;
    ConstVector block;
    Vector word;
  };
  struct Transmission {
    Party& party;
    Flight flight;
    Bytes outgoing;
    MutableBytes incoming;
  };

  // The mesh and the generator must outlive it.
  Party(net::Mesh& mesh, Prg& prg, const Field& field, const CodeParameters& parameters);

  size_t id() const { return mesh_.id(); }
  size_t peer() const { return 1 - id(); }
  const Field& field() const { return field_; }
  const CodeParameters& parameters() const { return parameters_; }
  Code& code() { return code_; }
  Prg& prg() { return prg_; }
  Coins& coins() { return coins_; }

  // A uniform set of t servers.
  Buffer<size_t> choose_watched();
  void encode(BlockKind purpose, ConstVector block, Degree degree, Vector word);
  // An empty message is not sent.
  void exchange(Flight flight, Bytes outgoing, MutableBytes incoming);
  Seed toss() { return tosses_.toss(); }
  // Aborts unless it passed. The message names the check, and never a server.
  void require(Check check, bool passed);

  // Aborts on an element of p or more.
  void unpack(Bytes packed, Vector out) const;

 private:
  net::Mesh& mesh_;
  Prg& prg_;
  Field field_;
  CodeParameters parameters_;
  Code code_;
  Coins coins_;
  net::CoinToss tosses_;
};

// In a time that depends on the length alone.
bool same_bytes(Bytes a, Bytes b);

}  // namespace reprise::leviosa
