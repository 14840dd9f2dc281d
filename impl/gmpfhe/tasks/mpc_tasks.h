// The building blocks of the MPC, each as a benchmark.
#pragma once

#include <vector>

#include "task/task.h"

namespace reprise::gmpfhe {

std::vector<Task> mpc_tasks();

}  // namespace reprise::gmpfhe
