// The tasks of the Kerberos KDC.
#pragma once

#include <vector>

#include "task/task.h"

namespace reprise::kdc {

Task storm_task();
Task enroll_task();
Task kdc_task();

inline std::vector<Task> tasks() { return {storm_task(), enroll_task(), kdc_task()}; }

}  // namespace reprise::kdc
