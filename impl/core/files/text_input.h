// Reads the text files that users write: one record per line, in fields. Blank lines and # comments
// change nothing.
#pragma once

#include "core/error.h"
#include "core/files/table_row.h"
#include "core/files/text_lines.h"

namespace reprise {

// How a file's lines fall into fields.
struct TextFormat {
  enum class Kind {
    kWords,      // parted by any run of spaces, tabs, commas, semicolons and double quotes
    kTable,      // a TableRow, whose reader refuses a wrong number of fields
    kOpenTable,  // a TableRow of any width, in which nothing else would show a misplaced value
  };

  // A first row of exactly these names is skipped. An open table's columns may have any names.
  static TextFormat table(std::vector<std::string> names = {}) {
    return {Kind::kTable, std::move(names)};
  }

  Kind kind = Kind::kWords;
  std::vector<std::string> names{};
  bool slashes_start_comments = false;  // two of them, among words
};

class TextInput : public TextLines {
 public:
  explicit TextInput(std::filesystem::path path, TextFormat format = {})
      : TextLines(std::move(path)), format_(std::move(format)) {}

  // Moves to the next line that has fields. False at the end of the file.
  bool next();

  // Valid until the next call of next().
  const std::vector<std::string_view>& fields() const { return row_.values; }

  // A usage error at the current line. Never quote a field that may be secret.
  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> cause, Args&&... args) const {
    refuse_at(line_number(), fmt::format(cause, std::forward<Args>(args)...) + hint());
  }

 private:
  bool next_line_with_fields();
  void split_words();
  bool is_header() const;
  void check_row() const;
  std::string hint() const;
  [[noreturn]] void refuse_cell(size_t line, TableRow::Problem problem) const;

  TextFormat format_;
  TableRow row_;
  TableRow row_above_;  // only its columns and its width are still valid
  size_t line_above_ = 0;
};

// A decimal number without a sign, or nothing.
std::optional<uint64_t> parse_unsigned(std::string_view text);

// In lower case, without blanks, separators, quotes, _ and -: how names of columns are compared.
std::string folded(std::string_view text);

}  // namespace reprise
