// The tasks of homomorphic secret sharing.
#pragma once

#include "task/task.h"

namespace reprise::hss {

// The roles, one at a time.
Task keygen_task();
Task encrypt_task();
Task eval_task();
Task decode_task();

// All of them together, the speeds, and the applications.
Task formula_task();
std::vector<Task> speed_tasks();
Task bound_task();
Task convert_task();
Task curves_task();
Task majority_task();
Task file_system_task();
Task feed_task();
Task retrieval_task();
std::vector<Task> correlation_tasks();

inline std::vector<Task> tasks() {
  return joined<Task>({{keygen_task(), encrypt_task(), eval_task(), decode_task(), formula_task()},
                       speed_tasks(),
                       {bound_task(), convert_task(), curves_task(), majority_task(),
                        file_system_task(), feed_task(), retrieval_task()},
                       correlation_tasks()});
}

}  // namespace reprise::hss
