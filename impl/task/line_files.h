// The files of a task that turns each line of --input into a line of --output.
#pragma once

#include <functional>
#include <memory>

#include "core/files/output_file.h"
#include "core/files/text_input.h"
#include "task/options.h"

namespace reprise {

class LineFiles {
 public:
  // Null if neither option is given: a benchmark. Otherwise runs `check` on every line first, so
  // that a bad one is refused before any party connects and yet memory stays flat.
  static std::unique_ptr<LineFiles> open(const Options& options, const TextFormat& format,
                                         const std::function<void(const TextInput&)>& check);

  LineFiles(const std::filesystem::path& input, const TextFormat& format,
            const std::filesystem::path& output, size_t lines)
      : input_(input, format), output_(output), lines_(lines) {}

  size_t lines() const { return lines_; }
  const TextInput& next_line();
  OutputFile& output() { return output_; }

 private:
  TextInput input_;
  OutputFile output_;
  size_t lines_;
};

}  // namespace reprise
