#include "leviosa/tasks/party_input.h"

#include "leviosa/circuit.h"

namespace reprise::leviosa {
namespace {

std::filesystem::path path_of(const InputOptions& inputs, size_t id) {
  const FileOption& path = inputs[id];
  if (!path) fail(Fault::kUsage, "party {0} has inputs, so it needs --input-{0}", id);
  return *path;
}

}  // namespace

PartyInput::PartyInput(const InputOptions& inputs, size_t id, const Field& field,
                       size_t values_per_line)
    : field_(field),
      values_per_line_(values_per_line),
      text_(path_of(inputs, id), TextFormat::table()) {
  TextInput text(path_of(inputs, id), TextFormat::table());
  const Buffer<Element> values(values_per_line);
  for (; text.next(); ++instances_) parse(text, values);
  if (instances_ == 0) text.refuse("the file is empty, or has only comments");
  if (instances_ > kMostInstances) text.refuse("there are more than {} instances", kMostInstances);
}

void PartyInput::read(Vector values) {
  for (size_t first = 0; first < values.size(); first += values_per_line_) {
    if (!text_.next()) text_.refuse("the file became shorter while it was in use");
    parse(text_, values.subspan(first, values_per_line_));
  }
}

void PartyInput::parse(const TextInput& line, Vector values) const {
  if (line.fields().size() != values.size()) {
    line.refuse("expected {} values, and found {}", values.size(), line.fields().size());
  }
  for (size_t i = 0; i < values.size(); ++i) {
    const std::optional<Element> value = parse_element(line.fields()[i], field_);
    if (!value) line.refuse("value {} is not a decimal number below {}", i + 1, field_.prime());
    values[i] = *value;
  }
}

}  // namespace reprise::leviosa
