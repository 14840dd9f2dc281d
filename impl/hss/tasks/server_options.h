// The options that say how a server evaluates.
#pragma once

#include "core/binary.h"
#include "hss/scheme/plan.h"
#include "task/options.h"

namespace reprise::hss {

inline double failure_option(const Options& options, double fallback, const std::string& of_what) {
  return options.number("failure", fallback, 1e-12, 0.5,
                        "The most that the probability of a flag may be, for " + of_what);
}

inline size_t threads_option(const Options& options) {
  return options.integer("threads", 1, 1, 64, "Threads of a server, over independent instances");
}

struct ServerChoices {
  double failure;
  Conversion conversion;
  Flagging flagging = Flagging::kSteps;
  size_t window = 0;
  size_t threads = 1;

  EvaluationPlan plan(Program program, bool from_secret_key) const {
    return {std::move(program), conversion, from_secret_key, flagging};
  }
};

inline ServerChoices server_options(const Options& options) {
  using enum Conversion;
  return {failure_option(options, 0.001, "each line"),
          options.choice<Conversion>(
              "conversion", {{"randomised", kRandomised}, {"plain", kPlain}, {"masked", kMasked}},
              "How bits are multiplied. Masking takes a key with pads"),
          options.choice<Flagging>(
              "flags", {{"steps", Flagging::kSteps}, {"single", Flagging::kSingle}},
              "A server names the steps that may have failed, or only says if any has"),
          options.integer("window", 0, 0, 12, "R, the window of the tables; 0 chooses it"),
          threads_option(options)};
}

}  // namespace reprise::hss
