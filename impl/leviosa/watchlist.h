// Each party has a seed for every virtual server, and secretly learns t of the peer's.
//
// A party that deviates at m servers goes unseen with probability C(n - m, t) / C(n, t).
#pragma once

#include "leviosa/party.h"

namespace reprise::leviosa {

struct Watchlist {
  Buffer<Seed> seeds;       // this party's, by server
  Buffer<size_t> watched;   // servers
  Buffer<Seed> peer_seeds;  // in the order of `watched`
};

// Actively secure t-out-of-n OT, in both directions.
Watchlist set_up_watchlist(Party& party);

}  // namespace reprise::leviosa
