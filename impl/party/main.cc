// reprise-party: one role of one task. See docs/party-contract.md.
#include <sys/resource.h>

#include <csignal>
#include <cstdio>
#include <cstring>

#include "net/transport/certificates.h"
#include "party/tasks.h"
#include "task/program/command_line.h"
#include "task/program/json.h"

namespace reprise {
namespace {

constexpr const char* kUsage =
    "reprise-party --describe\n"
    "reprise-party TASK --help\n"
    "reprise-party TASK --check [options]\n"
    "reprise-party TASK --id I --peers FILE [options]\n"
    "reprise-party certs --count N --out DIR [--force]";

std::string make_certificates(const std::vector<std::string>& arguments) {
  const std::vector<Option> declared = {
      Option::integer("count", 0, 1, 1024, "How many roles").required(),
      Option::output_file("out", "public", "The folder to write").required(),
      Option::flag("force", "Replace existing keys")};
  const CommandLine line =
      parse_command_line("certs", "Makes a key and a certificate per role", declared, arguments);
  if (!line.help.empty()) return line.help;
  const Options options(declared, line.given);
  net::make_certificates(options.text("out"), options.count("count"), options.flag("force"));
  return certificates_json(options.count("count"));
}

std::string run_task(const Task& task, const std::vector<std::string>& arguments) {
  std::vector<Option> declared = task.options;
  for (Option& option : launch_options()) declared.push_back(std::move(option));
  CommandLine line = parse_command_line(task.name, task.summary, declared, arguments);
  if (!line.help.empty()) return line.help;
  if (task.implied_options) line.given.merge(task.implied_options(line.given));
  const Options options(declared, line.given);
  if (options.flag("check")) return needs_json(task, options, check_job(task, options));
  return record_json(task, run_role(task, options));
}

std::string run_command(const std::string& command, const std::vector<std::string>& arguments) {
  if (command == "--help" || command == "-h") return kUsage;
  if (command == "--describe") return description_json(all_tasks());
  if (command == "certs") return make_certificates(arguments);
  for (const Task& task : all_tasks()) {
    if (task.name == command) return run_task(task, arguments);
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
}  // namespace reprise

int main(int argc, char** argv) {
  using namespace reprise;
  configure_process();
  try {
    if (argc < 2) fail(Fault::kUsage, "give a command:\n{}", kUsage);
    std::puts(run_command(argv[1], {argv + 2, argv + argc}).c_str());
    return 0;
  } catch (const Error& error) {
    return report(error);
  } catch (const std::bad_alloc&) {
    return report(Error(Fault::kSystem, "out of memory"));
  } catch (const std::exception& error) {
    return report(Error(Fault::kSystem, error.what()));
  }
}
