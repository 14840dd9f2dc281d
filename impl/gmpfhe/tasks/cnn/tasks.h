// The tasks of the convolutional network.
#pragma once

#include <vector>

#include "task/task.h"

namespace reprise::gmpfhe::cnn {

Task inference_task();
Task accuracy_task();

inline std::vector<Task> tasks() { return {inference_task(), accuracy_task()}; }

}  // namespace reprise::gmpfhe::cnn
