// The tasks of Araki et al.
#pragma once

#include <vector>

#include "task/task.h"

namespace reprise::araki {

Task aes_task();
Task arithmetic_task();
Task circuit_task();
Task floor_task();
Task multiply_task();

inline std::vector<Task> tasks() {
  return {aes_task(), circuit_task(), arithmetic_task(), multiply_task(), floor_task()};
}

}  // namespace reprise::araki
