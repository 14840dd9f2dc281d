// What reprise-party prints: the objects of docs/party-contract.md, each on one line.
#pragma once

#include <string>
#include <vector>

#include "core/error.h"
#include "task/program/launch.h"

namespace reprise {

std::string description_json(const std::vector<Task>& tasks, const std::string& build_id);
std::string needs_json(const Task& task, const OptionValues& values, const Needs& needs);
std::string record_json(const Task& task, const Outcome& outcome);
std::string certificates_json(size_t count);
std::string error_json(const Error& error);

}  // namespace reprise
