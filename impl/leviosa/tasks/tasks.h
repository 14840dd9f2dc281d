#pragma once

#include "task/task.h"

namespace reprise::leviosa {

Task circuit_task();
Task triples_task();
Task ole_task();
Task leakage_task();

inline std::vector<Task> tasks() {
  return {circuit_task(), triples_task(), ole_task(), leakage_task()};
}

}  // namespace reprise::leviosa
