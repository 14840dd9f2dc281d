#include "core/files/text_input.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <set>

namespace reprise {
namespace {

using Kind = TextFormat::Kind;

bool is_separator(char c) { return c == ' ' || c == '\t' || c == ',' || c == ';' || c == '"'; }

bool starts_like_a_word(std::string_view text) {
  const auto first = static_cast<uint8_t>(text.front());
  return std::isalpha(first) != 0 || (first >= 0xc3 && first < 0xef);
}

// Two or more different words. A value in words is none, nor is a column that holds no values.
bool are_plainly_names(const TableRow& row) {
  constexpr auto kOthers = std::to_array<std::string_view>(
      {"true", "false", "yes", "no", "na", "n/a", "nan", "null", "none", "id", "index", "total"});
  std::vector<std::string> names(row.columns.back());
  for (size_t i = 0; i < row.values.size(); ++i) names[row.columns[i] - 1] += folded(row.values[i]);
  const auto is_name = [&](const std::string& name) {
    return !name.empty() && starts_like_a_word(name) && std::ranges::count(kOthers, name) == 0;
  };
  return names.size() > 1 && std::ranges::all_of(names, is_name) &&
         std::set(names.begin(), names.end()).size() == names.size();
}

}  // namespace

bool TextInput::next() {
  if (format_.kind == Kind::kWords) return next_line_with_fields();
  const bool is_first = line_number() == 0;
  line_above_ = line_number();
  std::swap(row_, row_above_);
  if (!next_line_with_fields()) return false;
  if (is_first && is_header()) {
    const size_t line = line_number();
    const size_t names = row_.columns.back();
    if (!next_line_with_fields()) refuse_at(line, "the file has column names and no values");
    if (format_.kind == Kind::kOpenTable && row_.columns.back() != names) {
      refuse_at(line, "this is no row of values, and does not name the next one's columns");
    }
  }
  check_row();
  return true;
}

bool TextInput::next_line_with_fields() {
  while (read_line()) {
    const std::string_view line = whole_line();
    if (line_number() == 1 && line.size() == 5 && line.starts_with("sep=")) continue;  // Excel's
    format_.kind == Kind::kWords ? split_words() : row_.split(line);
    expect_text(row_.text);
    if (row_.fault) refuse_cell(line_number(), *row_.fault);
    if (!row_.values.empty()) return true;
  }
  row_ = {};
  return false;
}

void TextInput::split_words() {
  const std::string_view line = whole_line();
  const size_t hash = line.find('#');
  std::string_view text = line.substr(0, hash);
  if (format_.slashes_start_comments) text = text.substr(0, text.find("//"));
  row_.text = text;
  row_.values.clear();
  const auto* start = std::find_if_not(text.begin(), text.end(), is_separator);
  while (start != text.end()) {
    const auto* stop = std::find_if(start, text.end(), is_separator);
    row_.values.emplace_back(start, stop);
    start = std::find_if_not(stop, text.end(), is_separator);
  }
  // A line that starts with a spreadsheet's error must not pass for a comment.
  if (row_.values.empty() && text.size() == hash && is_error_cell(line, hash)) row_.split(line);
}

bool TextInput::is_header() const {
  if (format_.kind == Kind::kOpenTable) return are_plainly_names(row_);
  return std::ranges::equal(row_.values, format_.names, {}, folded, folded);
}

// A column that is empty in every row moves nothing in a table of known width, and neither does a
// separator at the end of every line.
void TextInput::check_row() const {
  if (const auto doubt = format_.kind == Kind::kOpenTable ? row_.doubt() : std::nullopt) {
    refuse_cell(line_number(), *doubt);
  }
  if (row_.width != row_above_.width || row_.columns == row_above_.columns) return;
  constexpr std::string_view kCause = "the cell is empty; write 0 for nothing";
  if (const auto column = row_.column_lacking_in(row_above_)) {
    refuse_cell(line_above_, {*column, kCause});
  }
  if (const auto column = row_above_.column_lacking_in(row_)) {
    refuse_cell(line_number(), {*column, kCause});
  }
}

std::string TextInput::hint() const {
  if (format_.kind == Kind::kWords || row_.values.empty()) return "";
  if (const auto doubt = row_.doubt()) {
    return fmt::format(" (column {}: {})", doubt->column, doubt->cause);
  }
  const bool may_be_names =
      line_above_ == 0 && std::ranges::all_of(row_.values, starts_like_a_word);
  return may_be_names ? "; if this line is a title or names the columns, put # before it" : "";
}

void TextInput::refuse_cell(size_t line, TableRow::Problem problem) const {
  fail(Fault::kUsage, "{}, line {}, column {}: {}", path().string(), line, problem.column,
       problem.cause);
}

std::optional<uint64_t> parse_unsigned(std::string_view text) {
  uint64_t value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || stop != text.end()) return std::nullopt;
  return value;
}

std::string folded(std::string_view text) {
  std::string kept;
  for (const char c : text) {
    if (is_separator(c) || c == '_' || c == '-') continue;
    kept += static_cast<char>(std::tolower(static_cast<uint8_t>(c)));
  }
  return kept;
}

}  // namespace reprise
