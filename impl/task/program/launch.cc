#include "task/program/launch.h"

#include <algorithm>

#include "core/error.h"
#include "net/peers.h"
#include "net/transport/emulator.h"
#include "task/program/build_info.h"

namespace reprise {
namespace {

size_t party_count(const Task& task, const Options& options) {
  return options.declares("parties") ? options.count("parties") : task.fewest_parties;
}

std::vector<std::string> roles_of(const Task& task, const Options& options) {
  std::vector<std::string> roles(party_count(task, options), "party");
  roles.insert(roles.end(), task.other_roles.begin(), task.other_roles.end());
  return roles;
}

size_t checked_id(const Task& task, const Options& options) {
  const size_t roles = roles_of(task, options).size();
  if (options.count("id") >= roles) {
    fail(Fault::kUsage, "--id is {}, but {} has ids 0 to {}", options.count("id"), task.name,
         roles - 1);
  }
  return options.count("id");
}

std::vector<net::Address> read_addresses(const Task& task, const Options& options) {
  std::vector<net::Address> addresses = net::read_peers(options.text("peers"));
  const size_t roles = roles_of(task, options).size();
  if (addresses.size() != roles && (task.other_roles.empty() || addresses.size() != roles - 1)) {
    std::string others;
    for (const std::string& role : task.other_roles) others += " and the " + role;
    fail(Fault::kUsage, "{} lists {} addresses, but the party count of {} is {}{}",
         options.text("peers"), addresses.size(), task.name, party_count(task, options), others);
  }
  return addresses;
}

std::optional<std::filesystem::path> certificates_for(const std::vector<net::Address>& addresses,
                                                      const Options& options) {
  const std::string& tls = options.text("tls");
  if (tls == "off") return std::nullopt;
  if (options.has("certs")) return options.file("certs");
  if (tls == "on" || !std::all_of(addresses.begin(), addresses.end(), net::is_loopback)) {
    fail(Fault::kUsage, "{}, so --certs DIR is needed; `reprise certs` makes them",
         tls == "on" ? "TLS is on" : "peers off loopback are reached over TLS");
  }
  return std::nullopt;
}

net::Setup make_setup(const Task& task, const Options& options) {
  if (!options.has("id") || !options.has("peers")) {
    fail(Fault::kUsage, "a role needs --id and --peers; `reprise exec` starts all roles at once");
  }
  net::Setup setup;
  setup.id = checked_id(task, options);
  setup.parties = party_count(task, options);
  for (size_t id = 0; id < setup.parties; ++id) setup.names.push_back(fmt::format("party {}", id));
  for (const std::string& role : task.other_roles) setup.names.push_back("the " + role);
  setup.addresses = read_addresses(task, options);
  setup.certificates = certificates_for(setup.addresses, options);
  setup.link = net::parse_link(options.text("net"));
  setup.patience = Seconds(options.number("timeout"));
  if (options.has("listen-fd")) {
    setup.listener = net::adopt_listener(static_cast<int>(options.count("listen-fd")));
  }
  setup.terms = {{"task", task.name},
                 {"build", build_info().id},
                 {"run id", options.text("run-id")},
                 {"net", setup.link ? setup.link->text() : "none"}};
  for (const Option& option : task.options) {
    if (option.is_file() || option.is_consent) continue;
    setup.terms["--" + option.name] = to_text(options.value(option.name));
  }
  return setup;
}

// The program itself, and for each connection its TLS buffers and what an emulated link holds.
size_t overhead_bytes(size_t connections, const std::optional<net::Link>& link) {
  const size_t in_flight = link ? net::Emulator::capacity_for(*link) : 0;
  return 24 * kMiB + connections * (kMiB / 2 + in_flight);
}

}  // namespace

std::vector<Option> launch_options() {
  return {
      Option::flag("check", "Check the options and files, and print what a run needs"),
      Option::integer("id", 0, 0, 1000, "This role's id").optional(),
      Option::input_file("peers", "public", "One host:port per role"),
      Option::integer("listen-fd", 0, 0, INT32_MAX, "An inherited listening socket").optional(),
      Option::input_file("certs", "public", "The folder of certificates, with this role's key"),
      Option::choice("tls", {"auto", "on", "off"}, "auto: on with --certs or off loopback"),
      Option::text("net", "none", "Emulate a link: none, lan, wan or such as 20ms,500Mbit"),
      Option::text("run-id", "", "Must be the same for all roles"),
      Option::number("timeout", 60, 0.01, 1e7, "Seconds to wait for a silent peer"),
  };
}

Needs check_job(const Task& task, const Options& options) {
  select_isa();
  const std::optional<net::Link> link = net::parse_link(options.text("net"));
  if (options.has("peers")) read_addresses(task, options);
  const std::unique_ptr<Job> job = task.make_job(options);
  Needs needs{roles_of(task, options), job->threads(), {}};
  for (size_t id = 0; id < needs.roles.size(); ++id) {
    if (!options.has("id") || id == checked_id(task, options)) job->load(id);
  }
  const size_t overhead = overhead_bytes((needs.roles.size() - 1) * needs.threads, link);
  for (size_t id = 0; id < needs.roles.size(); ++id) {
    needs.memory_bytes.push_back(job->memory_bytes(id) + overhead);
  }
  return needs;
}

Outcome run_role(const Task& task, const Options& options) {
  net::Setup setup = make_setup(task, options);
  Outcome outcome{setup.id,
                  roles_of(task, options)[setup.id],
                  setup.certificates.has_value(),
                  select_isa(),
                  setup.link,
                  {}};
  const std::unique_ptr<Job> job = task.make_job(options);
  setup.terms.merge(job->load(setup.id));
  setup.lanes = job->threads();
  Session session(std::move(setup), outcome.isa);
  job->run(session);
  outcome.record = session.finish();
  return outcome;
}

}  // namespace reprise
