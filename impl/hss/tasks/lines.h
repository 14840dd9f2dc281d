// A program's inputs and outputs as lines of text.
#pragma once

#include "core/files/text_input.h"
#include "hss/scheme/evaluate.h"

namespace reprise::hss {

// A column for each input.
TextFormat table_of(const std::vector<Input>& inputs);
// One value for each input. Refuses a line that has others, and never quotes it.
Integers parse_inputs(const TextInput& line, const std::vector<Input>& inputs);
Integers parse_inputs(const TextInput& line, std::vector<std::string_view> fields,
                      const std::vector<Input>& inputs);
Integers read_only_line(const std::filesystem::path& path, const std::vector<Input>& inputs);
// With its line feed.
std::string to_line(const Program& program, const std::optional<Answer>& answer);

}  // namespace reprise::hss
