#include "task/program/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cerrno>

#include "core/error.h"

namespace reprise {

CommandLine parse_command_line(const std::string& name, const std::string& summary,
                               const std::vector<Option>& options,
                               std::vector<std::string> arguments) {
  CommandLine parsed;
  CLI::App app(summary, fmt::format("{} {}", program_invocation_short_name, name));
  for (const Option& option : options) {
    const auto keep = [&](const std::string& text) { parsed.given[option.name] = text; };
    if (option.type == Option::Type::kFlag) {
      const auto raise = [keep] { keep(""); };
      app.add_flag_callback("--" + option.name, raise, option.help);
    } else {
      app.add_option_function<std::string>("--" + option.name, keep, option.help)
          ->type_name("VALUE")
          ->default_str(to_text(option.fallback));
    }
  }
  try {
    std::reverse(arguments.begin(), arguments.end());  // CLI11 takes them from the back
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    parsed.help = app.help();
  } catch (const CLI::ParseError& error) {
    fail(Fault::kUsage, "{}: {}", name, error.what());
  }
  return parsed;
}

}  // namespace reprise
