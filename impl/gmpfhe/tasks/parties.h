// What the tasks of threshold CKKS and GHS have in common.
#pragma once

#include "task/task.h"

namespace reprise::gmpfhe {

constexpr size_t kMostParties = 16;

// Adds --parties, and puts the model of corruption before the task's own `security`.
inline Task with_parties(Task task) {
  task.security = "Passive: any n - 1 of the n parties may collude. " + task.security;
  task.fewest_parties = 2;
  task.most_parties = kMostParties;
  task.options.insert(
      task.options.begin(),
      Option::integer("parties", 2, 2, kMostParties,
                      task.implied_options ? "How many share the key. With --keys, a share says so"
                                           : "How many hold shares"));
  return task;
}

inline Metric insecure_metric() {
  return {"insecure_parameters", "", Metric::Combine::kMax,
          "1 if --allow-insecure let parameters below 128 bits of security through, else 0"};
}

}  // namespace reprise::gmpfhe
