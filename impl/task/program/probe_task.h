// net.probe: what the harness runs before a sweep, to learn what its links really are.
#pragma once

#include "task/task.h"

namespace reprise {

Task probe_task();

}  // namespace reprise
