#include "party/tasks.h"

#include "araki/tasks/tasks.h"
#include "gmpfhe/tasks/ckks/tasks.h"
#include "gmpfhe/tasks/cnn/tasks.h"
#include "gmpfhe/tasks/ghs/tasks.h"
#include "gmpfhe/tasks/mpc_tasks.h"
#include "hss/tasks/tasks.h"
#include "kdc/tasks/tasks.h"
#include "leviosa/tasks/tasks.h"
#include "task/program/probe_task.h"
#include "threshold/tasks/tasks.h"

namespace reprise {

std::vector<Task> all_tasks() {
  std::vector<Task> tasks;
  const auto add = [&](const std::vector<Task>& more) {
    tasks.insert(tasks.end(), more.begin(), more.end());
  };
  add(araki::tasks());
  add(kdc::tasks());
  add(hss::tasks());
  add(gmpfhe::mpc_tasks());
  add(gmpfhe::ghs::tasks());
  add(gmpfhe::ckks::tasks());
  add(gmpfhe::cnn::tasks());
  add(threshold::tasks());
  add(leviosa::tasks());
  add({probe_task()});
  return tasks;
}

}  // namespace reprise
