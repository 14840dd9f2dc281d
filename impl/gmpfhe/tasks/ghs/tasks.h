// The tasks of threshold GHS.
#pragma once

#include <vector>

#include "gmpfhe/bgv/cyclotomic.h"
#include "task/task.h"

namespace reprise::gmpfhe::ghs {

inline Option ring_option(int64_t fallback) {
  return Option::integer("m", fallback, 3, bgv::Cyclotomic::kLargestIndex,
                         "The ring is the m-th cyclotomic one, for an odd m");
}

Task aes_task();
Task recrypt_task();
Task ntt_task();

inline std::vector<Task> tasks() { return {aes_task(), recrypt_task(), ntt_task()}; }

}  // namespace reprise::gmpfhe::ghs
