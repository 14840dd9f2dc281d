// The lines of a text file: UTF-8, or UTF-16 with its byte-order mark. A mark, the kind of line
// ending and a missing last newline change nothing. No code page is guessed.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/buffer.h"
#include "core/bytes.h"
#include "core/files/descriptor.h"

namespace reprise {

class TextLines {
 public:
  static constexpr size_t kLongestLine = 16 * kMiB;

  // Refuses anything but a regular file: inputs are checked whole before they are used.
  explicit TextLines(std::filesystem::path path);

  // In UTF-8, and valid until the next call of read_line().
  std::string_view whole_line() const { return line_; }
  size_t line_number() const { return line_number_; }
  size_t file_size() const { return file_size_; }
  const std::filesystem::path& path() const { return path_; }

  // A comment may hold any bytes, so only the parts of a line that are used are checked.
  void expect_text(std::string_view part) const;
  // A usage error.
  [[noreturn]] void refuse_at(size_t line, std::string_view cause) const;

 protected:
  // False at the end of the file.
  bool read_line();

 private:
  enum class Encoding { kUtf8, kUtf16Little, kUtf16Big };

  bool refill();
  std::optional<uint8_t> next_byte();
  std::optional<char16_t> next_unit();

  std::filesystem::path path_;
  Descriptor file_;
  size_t file_size_ = 0;
  Encoding encoding_ = Encoding::kUtf8;
  Buffer<uint8_t> storage_{64 * kKiB};
  Bytes unread_;
  bool after_carriage_return_ = false;
  std::string line_;
  size_t line_number_ = 0;
};

}  // namespace reprise
