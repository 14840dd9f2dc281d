// Actively secure random 1-out-of-2 OT, in both directions at once, with random oracles.
//
// The base OTs are Masny and Rindal's ("Endemic Oblivious Transfer"). IKNP extends them, with the
// check of Orru, Orsini and Scholl ("Actively Secure 1-out-of-N OT Extension with Application to
// Private Set Intersection").
//
// Both parties call make_random_ots(), each with its own choices.
#pragma once

#include "leviosa/party.h"
#include "ot/base_ot.h"

namespace reprise::leviosa {

struct RandomOts {
  Buffer<ot::KeyPair> offered;
  Buffer<Seed> chosen;  // of the peer's pairs
};

// Each choice is 0 or 1. Both parties bring equally many.
RandomOts make_random_ots(Party& party, Bytes choices);

}  // namespace reprise::leviosa
