// The tasks of threshold CKKS, and what they have in common.
#pragma once

#include <vector>

#include "gmpfhe/tasks/parties.h"

namespace reprise::gmpfhe::ckks {

Task keygen_task();
Task decrypt_task();
Task ntt_task();

inline std::vector<Task> tasks() { return {keygen_task(), decrypt_task(), ntt_task()}; }

}  // namespace reprise::gmpfhe::ckks
