// A task with its options, from a line such as "araki.aes --blocks 10".
#pragma once

#include <algorithm>
#include <iterator>
#include <sstream>

#include "task/program/command_line.h"
#include "task/program/launch.h"

namespace reprise::fuzz {

struct Command {
  Task task;
  OptionValues values;
};

inline Command command_of(const std::vector<Task>& tasks, const std::string& line) {
  std::istringstream words(line);
  std::string name;
  words >> name;
  const Task& task = *std::ranges::find(tasks, name, &Task::name);
  const std::vector<Option> options = all_options_of(task);
  GivenOptions given =
      parse_command_line(name, "", options, {std::istream_iterator<std::string>(words), {}}).given;
  if (task.implied_options) given.merge(task.implied_options(given));
  return {task, check_options(options, given)};
}

}  // namespace reprise::fuzz
