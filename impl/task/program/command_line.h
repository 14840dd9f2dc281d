// The command line of reprise-party, as docs/party-contract.md gives it.
#pragma once

#include <string>
#include <vector>

#include "task/option_values.h"

namespace reprise {

struct CommandLine {
  GivenOptions given;
  std::string help;  // not empty if --help was asked for
};

// Refuses unknown and repeated options. The values are still unchecked text.
CommandLine parse_command_line(const std::string& name, const std::string& summary,
                               const std::vector<Option>& options,
                               std::vector<std::string> arguments);

}  // namespace reprise
