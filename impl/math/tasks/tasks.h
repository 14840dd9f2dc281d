// The benchmarks of the arithmetic.
#pragma once

#include "task/task.h"

namespace reprise::math {

Task ntt_task();
Task forms_task();

inline std::vector<Task> tasks() { return {ntt_task(), forms_task()}; }

}  // namespace reprise::math
