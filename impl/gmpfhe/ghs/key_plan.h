// The modulus chain and the keys for a computation, from rehearsals of it on outlines.
//
// An outline has a noise bound and no content, so every party gets the same from make_plan().
#pragma once

#include <memory>

#include "gmpfhe/bgv/evaluator.h"

namespace reprise::gmpfhe::ghs {

struct KeyPlan {
  std::unique_ptr<bgv::Chain> chain;
  bgv::KeyRequest keys;
};

// Throws TooNoisy if the evaluator's chain is too short, and says whether it is long enough to be
// the default.
using Rehearsal = std::function<bool(bgv::Evaluator&)>;

// With 0 levels, it takes the fewest that the rehearsal likes. Too few are refused, with the number
// that would do. The last rehearsal is on the plan's chain.
KeyPlan make_plan(bgv::ChainParameters parameters, Isa isa, const Rehearsal& rehearse);

}  // namespace reprise::gmpfhe::ghs
