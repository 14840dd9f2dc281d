// The files of a task that turns each line of --input into a line of --output.
#pragma once

#include <functional>
#include <memory>

#include "core/files/output_file.h"
#include "core/files/text_input.h"
#include "task/options.h"
#include "task/session.h"

namespace reprise {

class LineFiles {
 public:
  // Null if neither option is given: a benchmark. Otherwise runs `check` on every line first, so
  // that a bad one is refused before any party connects and yet memory stays flat.
  static std::unique_ptr<LineFiles> open(const FileOption& input, const FileOption& output,
                                         const TextFormat& format,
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

// After the last line: commits the output, or marks a benchmark as verified.
inline void conclude(Session& session, LineFiles* files) {
  files != nullptr ? files->output().commit() : session.mark_verified();
}

}  // namespace reprise
