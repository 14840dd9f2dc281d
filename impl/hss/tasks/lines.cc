#include "hss/tasks/lines.h"

#include <algorithm>

#include "core/hex.h"
#include "hss/rms/tokens.h"

namespace reprise::hss {
namespace {

Integer parse_input(const TextInput& line, std::string_view field, const Input& input) {
  if (input.large) {
    const auto digits = hex_digits(field);
    if (!digits || digits->size() > kLargeInputBits / 4) {
      line.refuse("{} must be at most {} hexadecimal digits", input.name, kLargeInputBits / 4);
    }
    return Integer(std::string(*digits), 16);
  }
  const std::optional<int64_t> value = parse_signed(field);
  if (!value) line.refuse("{} is not a whole number", input.name);
  if (!input.range.contains(*value)) {
    line.refuse("{} is beyond its declared range, {} to {}", input.name, input.range.low,
                input.range.high);
  }
  return *value;
}

}  // namespace

TextFormat table_of(const std::vector<Input>& inputs) {
  TextFormat format = TextFormat::table();
  for (const Input& input : inputs) format.names.push_back(input.name);
  return format;
}

Integers parse_inputs(const TextInput& line, const std::vector<Input>& inputs) {
  return parse_inputs(line, line.fields(), inputs);
}

Integers parse_inputs(const TextInput& line, std::vector<std::string_view> fields,
                      const std::vector<Input>& inputs) {
  const auto is_bit = [](const Input& input) { return !input.large && input.range.within_bit(); };
  if (fields.size() == 1 && fields[0].size() == inputs.size() &&
      std::all_of(inputs.begin(), inputs.end(), is_bit)) {
    const std::string_view bits = fields[0];
    fields.clear();
    for (size_t i = 0; i < bits.size(); ++i) fields.push_back(bits.substr(i, 1));
  }
  if (fields.size() != inputs.size()) {
    std::string names;
    for (const Input& input : inputs) names += (names.empty() ? "" : " ") + input.name;
    line.refuse("expected {} values ({}), found {}", inputs.size(), printable(names),
                fields.size());
  }
  Integers values;
  for (size_t i = 0; i < inputs.size(); ++i) {
    values.push_back(parse_input(line, fields[i], inputs[i]));
  }
  return values;
}

Integers read_only_line(const std::filesystem::path& path, const std::vector<Input>& inputs) {
  TextInput text(path, table_of(inputs));
  if (!text.next()) text.refuse("the file is empty, or has only comments");
  Integers values = parse_inputs(text, inputs);
  if (text.next()) text.refuse("there must be only one line, the query");
  return values;
}

std::string to_line(const Program& program, const std::optional<Answer>& answer) {
  if (!answer) return "fail\n";
  std::string line;
  for (size_t i = 0; i < answer->size(); ++i) {
    const std::optional<Integer>& value = (*answer)[i];
    if (!value) {
      line += "none";
    } else if (program.outputs[i].discloses()) {
      line += fmt::format("{:0>{}}", value->get_str(16), kLargeInputBits / 4);
    } else {
      line += value->get_str();
    }
    line += i + 1 < answer->size() ? ' ' : '\n';
  }
  return line;
}

}  // namespace reprise::hss
