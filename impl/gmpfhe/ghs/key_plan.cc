#include "gmpfhe/ghs/key_plan.h"

namespace reprise::gmpfhe::ghs {

KeyPlan make_plan(bgv::ChainParameters parameters, Isa isa, const Rehearsal& rehearse) {
  const size_t asked = parameters.levels;
  for (parameters.levels = std::max(asked, bgv::ChainParameters::kFewestLevels);
       parameters.levels <= bgv::ChainParameters::kMostLevels; ++parameters.levels) {
    auto chain = std::make_unique<bgv::Chain>(parameters, isa);
    bgv::Evaluator evaluator(*chain);
    try {
      if (!rehearse(evaluator) && asked == 0) continue;
    } catch (const bgv::TooNoisy&) {
      continue;
    }
    if (asked == 0 || asked == parameters.levels) return {std::move(chain), evaluator.keys_used()};
    fail(Fault::kUsage, "too few levels: m = {} needs {} for this, and --levels is {}",
         parameters.m, parameters.levels, asked);
  }
  fail(Fault::kUsage, "too few levels: m = {} needs more than {}, the most there can be",
       parameters.m, bgv::ChainParameters::kMostLevels);
}

}  // namespace reprise::gmpfhe::ghs
