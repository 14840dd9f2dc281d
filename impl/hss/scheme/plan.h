// What both servers work out from a program alone: bounds, which products are terminal, and the
// shortest pattern that keeps failures within a budget for every input and every key.
//
// It is public, and is made once for any number of runs: see evaluate.h.
#pragma once

#include "hss/rms/program.h"
#include "hss/scheme/server.h"

namespace reprise::hss {

enum class Conversion {
  kRandomised,  // RandMult wherever both factors are bits
  kPlain,       // Mult
  kMasked,      // MMult, with a pad
};

// What a server says of the steps at which it may have failed.
enum class Flagging {
  kSteps,   // which they are, so that only a common one is a failure
  kSingle,  // only whether there is one, as in the paper
};

struct EvaluationPlan {
  struct InputUse {
    bool is_short = true;  // only terminal multiplications need it
    size_t products = 0;
    int64_t largest_factor = 1;
    bool randomised = false;
    bool loaded = false;  // its level-2 shares are needed
  };

  // Without `shares_given` by secret-key ciphertexts, loading an input takes a multiplication.
  // Refuses what derive_bounds() does, and a program that pads cannot mask.
  EvaluationPlan(Program source, Conversion chosen, bool shares_given,
                 Flagging flags = Flagging::kSteps);

  bool randomises(const Instruction& product) const;
  Purpose purpose_of(size_t value) const;
  size_t multiplications(bool terminal) const;

  // Bounds the probability that decoding reports a failure.
  double failure_bound(const KeyParameters& parameters, Precision precision) const;
  // Refuses a budget that no pattern meets.
  Precision precision_for(const KeyParameters& parameters, double failure) const;

  Program program;
  Conversion method;
  Flagging flagging;
  bool loads_are_free;
  std::vector<Range> ranges;
  std::vector<bool> live;        // an output depends on it
  std::vector<bool> multiplied;  // a factor depends on it, through sums alone
  std::vector<InputUse> uses;
  uint64_t common_modulus;  // of all outputs, or 0
};

// Which inputs can have short ciphertexts, whatever the method.
std::vector<bool> short_inputs(const Program& program);

}  // namespace reprise::hss
