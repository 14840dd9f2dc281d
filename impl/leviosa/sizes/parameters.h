// The sizes of the outer protocol, and the search for them.
//
//   k = w + t + e      n = 2k + 2e      error = (1 - e/n)^t + (n - k + 3) / p^sigma
//
// They are public. parameters_for(field, goal, width) gives those that reach the goal's security.
#pragma once

#include <optional>
#include <vector>

#include "leviosa/algebra/field.h"

namespace reprise::leviosa {

// dimension = width + watched + spoiled + slack, and length = 2 * (dimension + spoiled).
struct CodeParameters {
  size_t dimension;    // k
  size_t length;       // n, the number of virtual servers
  size_t width;        // w
  size_t spoiled;      // e, at how many servers a cheat may go unseen
  size_t watched;      // t
  size_t repetitions;  // sigma, of each test
  size_t slack = 0;    // tau, against what an imperfect OLE leaks

  // -log2 of (1 - e/n)^t + (d + 2) / p^sigma.
  double soundness_bits(const Field& field) const;
};

struct Goal {
  double security_bits;
  // With an imperfect OLE: -log2 of epsilon, and how many words it leaks from at most.
  std::optional<double> leakage_bits{};
  double leaking_words = 1;
};

// The fewest servers that reach the goal at this width. Refuses, with the reason, if none do.
CodeParameters parameters_for(const Field& field, const Goal& goal, size_t width);

// For each dimension that reaches the goal, the fewest servers per slot. Refuses if none does.
std::vector<CodeParameters> efficient_parameters(const Field& field, const Goal& goal);

}  // namespace reprise::leviosa
