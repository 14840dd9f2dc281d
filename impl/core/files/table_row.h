// One line of a table of numbers, as people type it or a spreadsheet saves it.
//
// Commas and semicolons part cells, as in CSV. So do tabs, on a line that has no other separator.
// Spaces part values too, double quotes go around a cell, and # starts a comment.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reprise {

struct TableRow {
  struct Problem {
    size_t column;
    std::string_view cause;
  };

  // Keeps views of `line`.
  void split(std::string_view line);

  // What would put a value in the wrong place: an empty cell before it, or a number that its own
  // separator has split in two.
  std::optional<Problem> doubt() const;

  // The first column that has a value here and none in `other`.
  std::optional<size_t> column_lacking_in(const TableRow& other) const;

  std::string_view text;  // without the comment
  std::vector<std::string_view> values;
  std::vector<size_t> columns;   // of each value, from 1
  size_t width = 0;              // in cells, empty ones included
  std::optional<Problem> fault;  // with which no reader can use the row
};

// Whether the # at `at` starts one of a spreadsheet's errors, such as #N/A, and not a comment.
bool is_error_cell(std::string_view line, size_t at);

}  // namespace reprise
