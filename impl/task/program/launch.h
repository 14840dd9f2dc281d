// From a task and its command line to one running role.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "task/task.h"

namespace reprise {

// The options that every task takes.
struct LaunchOptions : Options {
  bool check = flag("check", "Check the options and files, and print what a run needs");
  std::optional<size_t> id = optional_integer("id", 0, 1000, "This role's id");
  FileOption peers = input_file("peers", "public", "One host:port per role");
  std::optional<size_t> listen_fd =
      optional_integer("listen-fd", 0, INT32_MAX, "An inherited listening socket");
  FileOption certs =
      input_file("certs", "public", "The folder of certificates, with this role's key");
  std::string tls = choice("tls", {"auto", "on", "off"}, "auto: on with --certs or off loopback");
  std::string net = text("net", "none", "Emulate a link: none, lan, wan or such as 20ms,500Mbit");
  std::string run_id = text("run-id", "", "Must be the same for all roles");
  double timeout = number("timeout", 60, 0.01, 1e7, "Seconds to wait for a silent peer");
};

// A task's own, and then those.
std::vector<Option> all_options_of(const Task& task);

size_t party_count(const Task& task, const OptionValues& values);

// What a run would need.
struct Needs {
  std::vector<std::string> roles;
  size_t threads;
  std::vector<size_t> memory_bytes;
};

// Checks the files of role --id, or of all roles, and connects to nobody.
Needs check_job(const Task& task, const OptionValues& values);

struct Outcome {
  size_t id;
  std::string role;
  bool tls;
  Isa isa;
  std::optional<net::Link> link;
  Record record;
};

Outcome run_role(const Task& task, const OptionValues& values, const std::string& build_id);

// Loads, connects and runs.
Record run_job(const Task& task, const OptionValues& values, net::Setup setup, Isa isa);

}  // namespace reprise
