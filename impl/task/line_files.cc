#include "task/line_files.h"

namespace reprise {

std::unique_ptr<LineFiles> LineFiles::open(const FileOption& input, const FileOption& output,
                                           const TextFormat& format,
                                           const std::function<void(const TextInput&)>& check) {
  if (!input && !output) return nullptr;
  if (!input) fail(Fault::kUsage, "--output needs --input; leave out both for a benchmark");

  TextInput text(*input, format);
  size_t lines = 0;
  for (; text.next(); ++lines) check(text);
  if (lines == 0) text.refuse("the file is empty, or has only comments");
  if (!output) fail(Fault::kUsage, "--input needs --output; leave out both for a benchmark");
  return std::make_unique<LineFiles>(*input, format, *output, lines);
}

const TextInput& LineFiles::next_line() {
  if (!input_.next()) input_.refuse("the file became shorter while it was in use");
  return input_;
}

}  // namespace reprise
