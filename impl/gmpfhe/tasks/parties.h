// How the tasks name the parties of the MPC, and say what they may do.
#pragma once

#include "gmpfhe/mpc/additive_mpc.h"
#include "task/task.h"

namespace reprise::gmpfhe {

inline size_t parties_option(const Options& options, std::string help = "How many hold shares") {
  return options.party_count(2, MpcParameters::kMostParties, std::move(help));
}

inline Variant variant_option(const Options& options) {
  return options.choice<Variant>("variant", {{"paper", Variant::kPaper}, {"best", Variant::kBest}},
                                 "The paper's OT, sampler and conversions, or today's best");
}

// The model of corruption, and then what a task adds to it.
inline std::string passive_security(const std::string& more) {
  return "Passive: any n - 1 of the n parties may collude. " + more;
}

inline Metric insecure_metric() {
  return {"insecure_parameters", "", Metric::Combine::kMax,
          "1 if --allow-insecure let parameters below 128 bits of security through, else 0"};
}

// A bound that includes the samplers' batches, but not their results.
inline size_t mpc_memory_bytes(const MpcParameters& mpc) {
  const size_t levels =
      std::bit_width(mpc.parties - 1);  // each size of group keeps its own messages
  return ot::Transfers::memory_bytes(mpc.parties, mpc.ot_method()) +
         (16 + 3 * levels) * AdditiveMpc::kRoundBytes;
}

}  // namespace reprise::gmpfhe
