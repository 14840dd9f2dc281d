// From a task and its command line to one running role.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "task/task.h"

namespace reprise {

// The options that every task takes.
std::vector<Option> launch_options();

// What a run would need.
struct Needs {
  std::vector<std::string> roles;
  size_t threads;
  std::vector<size_t> memory_bytes;
};

// Checks the files of role --id, or of all roles, and connects to nobody.
Needs check_job(const Task& task, const Options& options);

struct Outcome {
  size_t id;
  std::string role;
  bool tls;
  Isa isa;
  std::optional<net::Link> link;
  Record record;
};

Outcome run_role(const Task& task, const Options& options);

}  // namespace reprise
