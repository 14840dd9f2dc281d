// One of the two parties: its field, its code, its private coins and its line to the peer.
//
// All that it encodes, says and checks passes through the virtual functions here, so a test can
// derive a party that cheats. The program holds no such class.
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

class Party {
 public:
  Party(net::Mesh& mesh, const Field& field, const CodeParameters& parameters);
  virtual ~Party() = default;

  size_t id() const { return mesh_.id(); }
  size_t peer() const { return 1 - id(); }
  const Field& field() const { return field_; }
  const CodeParameters& parameters() const { return parameters_; }
  Code& code() { return code_; }
  Coins& coins() { return coins_; }

  // A uniform set of t servers.
  virtual Buffer<size_t> choose_watched();
  virtual void encode(BlockKind purpose, ConstVector block, Degree degree, Vector word);
  // An empty message is not sent.
  virtual void exchange(Flight flight, Bytes outgoing, MutableBytes incoming);
  virtual Seed toss() { return tosses_.toss(); }
  // Aborts unless it passed. The message names the check, and never a server.
  virtual void require(Check check, bool passed);

  // Aborts on an element of p or more.
  void unpack(Bytes packed, Vector out) const;

 private:
  net::Mesh& mesh_;
  Field field_;
  CodeParameters parameters_;
  Code code_;
  Coins coins_;
  net::CoinToss tosses_;
};

// In a time that depends on the length alone.
bool same_bytes(Bytes a, Bytes b);

}  // namespace reprise::leviosa
