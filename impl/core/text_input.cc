#include "core/text_input.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <charconv>

namespace reprise {
namespace {

bool is_separator(char c) { return c == ' ' || c == '\t' || c == ',' || c == ';' || c == '"'; }

bool skip_prefix(Bytes& bytes, std::string_view prefix) {
  const Bytes wanted = bytes_of(prefix);
  if (bytes.size() < wanted.size() || !std::equal(wanted.begin(), wanted.end(), bytes.begin())) {
    return false;
  }
  bytes = bytes.subspan(wanted.size());
  return true;
}

}  // namespace

TextInput::TextInput(std::filesystem::path path)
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
  if (skip_prefix(unread_, "\xff\xfe")) {
    encoding_ = Encoding::kUtf16Little;
  } else if (skip_prefix(unread_, "\xfe\xff")) {
    encoding_ = Encoding::kUtf16Big;
  } else {
    skip_prefix(unread_, "\xef\xbb\xbf");
  }
}

bool TextInput::next() {
  while (read_line()) {
    split_line();
    if (!fields_.empty()) return true;
  }
  fields_.clear();
  return false;
}

void TextInput::refuse_at(size_t line, std::string_view cause) const {
  fail(Fault::kUsage, "{}, line {}: {}", path_.string(), std::max<size_t>(line, 1), cause);
}

bool TextInput::refill() {
  const ssize_t got = read(file_.get(), storage_.data(), storage_.size());
  if (got < 0) fail(Fault::kSystem, "cannot read {}: {}", path_.string(), last_system_error());
  unread_ = storage_.first(static_cast<size_t>(got));
  return got > 0;
}

int TextInput::next_byte() {
  if (unread_.empty() && !refill()) return kEnd;
  const int byte = unread_.front();
  unread_ = unread_.subspan(1);
  return byte;
}

// Fields are ASCII, so any other UTF-16 unit only needs to stay something that no field accepts.
int TextInput::next_character() {
  const int first = next_byte();
  if (encoding_ == Encoding::kBytes || first == kEnd) return first;
  const int second = next_byte();
  const auto [low, high] =
      encoding_ == Encoding::kUtf16Little ? std::pair(first, second) : std::pair(second, first);
  return high == 0 && low != kEnd ? low : '?';
}

bool TextInput::read_line() {
  int c = next_character();
  if (after_carriage_return_ && c == '\n') c = next_character();
  if (c == kEnd) return false;
  ++line_number_;
  line_.clear();
  for (; c != kEnd && c != '\n' && c != '\r'; c = next_character()) {
    if (c == '\0') refuse("a NUL byte; this is not a text file");
    if (line_.size() == kLongestLine) refuse("the line is over {} MiB long", kLongestLine / kMiB);
    line_ += static_cast<char>(c);
  }
  after_carriage_return_ = c == '\r';
  return true;
}

void TextInput::split_line() {
  fields_.clear();
  const std::string_view text = std::string_view(line_).substr(0, line_.find('#'));
  const auto* start = std::find_if_not(text.begin(), text.end(), is_separator);
  while (start != text.end()) {
    const auto* stop = std::find_if(start, text.end(), is_separator);
    fields_.emplace_back(start, stop);
    start = std::find_if_not(stop, text.end(), is_separator);
  }
}

std::optional<uint64_t> parse_unsigned(std::string_view text) {
  uint64_t value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || stop != text.end()) return std::nullopt;
  return value;
}

}  // namespace reprise
