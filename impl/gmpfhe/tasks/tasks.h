// The tasks of threshold FHE from generic MPC.
#pragma once

#include "task/task.h"

namespace reprise::gmpfhe {

// The building blocks of the MPC, each as a benchmark.
std::vector<Task> mpc_tasks();

namespace ghs {
Task aes_task();
Task recrypt_task();
Task ntt_task();
}  // namespace ghs

namespace ckks {
Task keygen_task();
Task decrypt_task();
Task ntt_task();
}  // namespace ckks

namespace cnn {
Task inference_task();
Task evaluator_task();
Task accuracy_task();
}  // namespace cnn

inline std::vector<Task> tasks() {
  return joined({mpc_tasks(),
                 {ghs::aes_task(), ghs::recrypt_task(), ghs::ntt_task(), ckks::keygen_task(),
                  ckks::decrypt_task(), ckks::ntt_task(), cnn::inference_task(),
                  cnn::evaluator_task(), cnn::accuracy_task()}});
}

}  // namespace reprise::gmpfhe
