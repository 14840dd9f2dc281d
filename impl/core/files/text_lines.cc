#include "core/files/text_lines.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <utf8cpp/utf8.h>

#include <algorithm>

#include "core/error.h"

namespace reprise {

TextLines::TextLines(std::filesystem::path path)
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    : path_(std::move(path)), file_(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status{};
  if (!file_ || fstat(file_.get(), &status) != 0) {
    fail(Fault::kUsage, "cannot read {}: {}", path_.string(), last_system_error());
  }
  if (!S_ISREG(status.st_mode)) {
    fail(Fault::kUsage, "cannot read {}: it is {}", path_.string(),
         S_ISDIR(status.st_mode) ? "a folder" : "not a regular file; save it to one first");
  }
  file_size_ = static_cast<size_t>(status.st_size);
  refill();
  if (text_of(unread_).starts_with("\xff\xfe")) encoding_ = Encoding::kUtf16Little;
  if (text_of(unread_).starts_with("\xfe\xff")) encoding_ = Encoding::kUtf16Big;
}

void TextLines::expect_text(std::string_view part) const {
  if (utf8::is_valid(part.begin(), part.end())) return;
  refuse_at(line_number_, fmt::format("this is not {} text; save the file as UTF-8",
                                      encoding_ == Encoding::kUtf8 ? "UTF-8" : "whole UTF-16"));
}

void TextLines::refuse_at(size_t line, std::string_view cause) const {
  fail(Fault::kUsage, "{}, line {}: {}", path_.string(), std::max<size_t>(line, 1), cause);
}

bool TextLines::refill() {
  const ssize_t got = read(file_.get(), storage_.data(), storage_.size());
  if (got < 0) fail(Fault::kSystem, "cannot read {}: {}", path_.string(), last_system_error());
  unread_ = storage_.first(static_cast<size_t>(got));
  return got > 0;
}

std::optional<uint8_t> TextLines::next_byte() {
  if (unread_.empty() && !refill()) return std::nullopt;
  const uint8_t byte = unread_.front();
  unread_ = unread_.subspan(1);
  return byte;
}

std::optional<char16_t> TextLines::next_unit() {
  constexpr char16_t kLoneSurrogate = 0xdc00;
  const std::optional<uint8_t> first = next_byte();
  if (encoding_ == Encoding::kUtf8 || !first) return first;
  const std::optional<uint8_t> second = next_byte();
  if (!second) return kLoneSurrogate;
  return encoding_ == Encoding::kUtf16Little ? *first | *second << 8 : *first << 8 | *second;
}

bool TextLines::read_line() {
  std::optional<char16_t> unit = next_unit();
  if (after_carriage_return_ && unit == u'\n') unit = next_unit();
  if (!unit) return false;
  ++line_number_;
  line_.clear();
  std::u16string wide;
  for (; unit && unit != u'\n' && unit != u'\r'; unit = next_unit()) {
    if (unit == u'\0') {
      refuse_at(line_number_,
                "a NUL byte; this is neither UTF-8 text nor UTF-16 with its byte-order mark");
    }
    if (line_.size() + wide.size() == kLongestLine) {
      refuse_at(line_number_, fmt::format("the line is over {} MiB long", kLongestLine / kMiB));
    }
    encoding_ == Encoding::kUtf8 ? line_.push_back(static_cast<char>(*unit))
                                 : wide.push_back(*unit);
  }
  after_carriage_return_ = unit == u'\r';
  try {
    utf8::utf16to8(wide.begin(), wide.end(), std::back_inserter(line_));
  } catch (const utf8::invalid_utf16&) {
    line_ += '\xff';  // for expect_text() to find
  }
  // Files that were joined have a mark on later lines too.
  if (line_.starts_with("\xef\xbb\xbf")) line_.erase(0, 3);
  return true;
}

}  // namespace reprise
