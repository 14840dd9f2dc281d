// Static bounds on a program's values. The servers cannot see a value, and a conversion that is
// given too small a bound can be wrong without a flag.
//
// Programs are public. EvaluationPlan calls derive_bounds().
#pragma once

#include "hss/rms/program.h"

namespace reprise::hss {

// A range for each memory value that holds for all inputs in their declared ranges. For a compiled
// branching program, every factor comes out as a bit. Refuses a value or a factor that may be too
// large, and a disclosure whose condition may not be a bit.
std::vector<Range> derive_bounds(const Program& program);

}  // namespace reprise::hss
