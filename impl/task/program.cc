#include "task/program.h"

#include <sys/auxv.h>
#include <sys/resource.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "core/files/input_file.h"
#include "core/hash.h"
#include "core/hex.h"
#include "net/local.h"
#include "net/transport/certificates.h"
#include "task/program/command_line.h"
#include "task/program/json.h"
#include "task/program/probe_task.h"

namespace reprise {
namespace {

using Arguments = std::vector<std::string>;

std::string usage() {
  return fmt::format(
      "{0} --describe\n"
      "{0} TASK --help\n"
      "{0} TASK --check [options]\n"
      "{0} TASK --id I --peers FILE [options]\n"
      "{0} certs --count N --out DIR [--force]",
      program_invocation_short_name);
}

std::string hash_of_this_program() {
  // If the loader was run as a command, as on a host with an old glibc, /proc/self/exe is that.
  const auto* named = std::bit_cast<const char*>(getauxval(AT_EXECFN));
  const char* path = getauxval(AT_BASE) == 0 ? named : "/proc/self/exe";
  return to_hex(sha256(read_whole_file(path, 4096 * kMiB))).substr(0, 16);
}

struct CertificateOptions : Options {
  size_t count = required_integer("count", 1, 1024, "How many roles");
  FileOption out = output_file("out", "public", "The folder to write", Need::kRequired);
  bool force = flag("force", "Replace existing keys");
};

std::string make_certificates(const Arguments& arguments) {
  const std::vector<Option> declared = declared_by<CertificateOptions>();
  const CommandLine line =
      parse_command_line("certs", "Makes a key and a certificate per role", declared, arguments);
  if (!line.help.empty()) return line.help;
  const auto options = fields_of<CertificateOptions>(check_options(declared, line.given));
  net::make_certificates(*options.out, options.count, options.force);
  return certificates_json(options.count);
}

OptionValues values_for(const Task& task, GivenOptions given) {
  if (task.implied_options) given.merge(task.implied_options(given));
  return check_options(all_options_of(task), given);
}

std::string run_task(const Task& task, const Arguments& arguments, const std::string& build_id) {
  const CommandLine line =
      parse_command_line(task.name, task.summary, all_options_of(task), arguments);
  if (!line.help.empty()) return line.help;
  const OptionValues values = values_for(task, line.given);
  if (fields_of<LaunchOptions>(values).check)
    return needs_json(task, values, check_job(task, values));
  return record_json(task, run_role(task, values, build_id));
}

std::string run_command(const std::string& command, const Arguments& arguments,
                        const std::vector<Task>& tasks, const std::string& build_id) {
  if (command == "--help" || command == "-h") return usage();
  if (command == "--describe") return description_json(tasks, build_id);
  if (command == "certs") return make_certificates(arguments);
  for (const Task& task : tasks) {
    if (task.name == command) return run_task(task, arguments, build_id);
  }
  fail(Fault::kUsage, "there is no task '{}'; `reprise list` names them", printable(command));
}

// Unwinding wipes what secrets the heap held. This is for their copies in frames that have ended.
[[gnu::noinline]] void wipe_stack() {
  std::array<char, 256 * kKiB> frames;
  explicit_bzero(frames.data(), frames.size());
}

int report(const Error& error) {
  wipe_stack();
  std::fprintf(stderr, "error: %s\n", error.what());
  std::puts(error_json(error).c_str());
  return error.fault() == Fault::kUsage ? 2 : 1;
}

void configure_process() {
  const rlimit no_core_dumps{0, 0};  // they would hold shares and keys
  setrlimit(RLIMIT_CORE, &no_core_dumps);
  std::signal(SIGXFSZ, SIG_IGN);  // a write past the limit then fails with a reason
}

}  // namespace

int run_tasks(int argc, char** argv, std::vector<Task> tasks, const std::string& build_id) {
  configure_process();
  try {
    if (argc < 2) fail(Fault::kUsage, "give a command:\n{}", usage());
    tasks.push_back(probe_task());
    const std::string id = build_id.empty() ? hash_of_this_program() : build_id;
    std::puts(run_command(argv[1], {argv + 2, argv + argc}, tasks, id).c_str());
    return 0;
  } catch (const Error& error) {
    return report(error);
  } catch (const std::bad_alloc&) {
    return report(Error(Fault::kSystem, "out of memory"));
  } catch (const std::exception& error) {
    return report(Error(Fault::kSystem, error.what()));
  }
}

std::vector<Record> run_locally(const Task& task, GivenOptions given) {
  for (const auto& option : given) {
    if (std::ranges::count(task.options(), option.first, &Option::name) > 0) continue;
    fail(Fault::kUsage, "{} has no option --{}", task.name, printable(option.first));
  }
  const OptionValues values = values_for(task, std::move(given));
  std::vector<net::Setup> setups =
      net::loopback_setups(party_count(task, values), task.other_roles.size());
  std::vector<Record> records(setups.size());
  net::throw_the_cause(net::run_on_threads(std::move(setups), [&](net::Setup setup) {
    Record& record = records[setup.id];
    record = run_job(task, values, std::move(setup), select_isa());
  }));
  return records;
}

}  // namespace reprise
