#include "core/files/table_row.h"

#include <algorithm>
#include <array>
#include <utility>

namespace reprise {
namespace {

constexpr auto kNowhere = std::string_view::npos;

bool is_delimiter(char c) { return c == ',' || c == ';'; }
bool ends_value(char c) { return is_delimiter(c) || c == ' ' || c == '\t' || c == '"' || c == '#'; }
bool has(std::string_view text, char c) { return text.find(c) != kNowhere; }

bool is_number(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return text.find_first_not_of("0123456789") == kNowhere;
}

// What stands between a value and the one before it.
std::string_view gap_before(const TableRow& row, size_t index) {
  return {row.values[index - 1].end(), row.values[index].begin()};
}

// Numbers the columns of a line without commas or semicolons.
void count_tabs_or_spaces(TableRow& row) {
  bool by_tabs = has(row.text, '\t');
  for (size_t i = 1; by_tabs && i < row.values.size(); ++i) by_tabs = has(gap_before(row, i), '\t');
  const char* counted = row.text.begin();
  const auto cells_up_to = [&](const char* place) {
    return row.width += std::count(std::exchange(counted, place), place, '\t');
  };
  for (size_t i = 0; i < row.values.size(); ++i) {
    row.columns[i] = by_tabs ? cells_up_to(row.values[i].begin()) : i + 1;
  }
  row.width = by_tabs ? cells_up_to(row.text.end()) : row.values.size();
}

}  // namespace

bool is_error_cell(std::string_view line, size_t at) {
  constexpr auto kErrors =
      std::to_array<std::string_view>({"#N/A", "#NV", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?",
                                       "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"});
  const size_t end = std::min(line.find_first_of(",; \t\"", at), line.size());
  const std::string_view cell = line.substr(at, end - at);
  if (std::ranges::find(kErrors, cell) != kErrors.end()) return true;
  // Other languages have other names, and a column that is too narrow shows ####.
  const bool in_capitals = std::ranges::none_of(cell, [](char c) { return c >= 'a' && c <= 'z'; });
  const bool alike = in_capitals && (cell.find_first_of("!?/") != kNowhere || cell.ends_with("##"));
  const bool opened = at > 0 && is_delimiter(line[at - 1]);
  const bool closed = end < line.size() && is_delimiter(line[end]);
  return opened + closed + alike >= 2;
}

void TableRow::split(std::string_view line) {
  values.clear();
  columns.clear();
  width = 1;
  fault.reset();
  size_t quoted_values = kNowhere;  // how many came before the open quote, if there is one
  const auto find_fault = [&](std::string_view cause) {
    const size_t values_before = std::min(quoted_values, values.size());
    if (!fault) fault = {width > 1 ? width : values_before + 1, cause};
  };
  size_t at = 0;
  while (at < line.size() && line[at] != '#') {
    if (!ends_value(line[at])) {
      values.emplace_back(&line[at], std::find_if(&line[at], line.end(), ends_value));
      columns.push_back(width);
      at += values.back().size();
      continue;
    }
    const bool quoted = quoted_values != kNowhere;
    if (line[at] == '"') quoted_values = quoted ? kNowhere : values.size();
    if (is_delimiter(line[at]) && quoted) {
      find_fault("the cell holds a comma or semicolon; write numbers without separators");
    }
    width += is_delimiter(line[at++]) ? 1 : 0;
  }
  text = line.substr(0, at);
  if (at < line.size() && is_error_cell(line, at)) {
    find_fault("the cell holds a spreadsheet's error, not a value; start a comment with '# '");
  }
  // A spreadsheet puts quotes around a comment that has commas.
  if (quoted_values < values.size()) find_fault("the cell's quote is not closed");
  if (width == 1) count_tabs_or_spaces(*this);
}

std::optional<TableRow::Problem> TableRow::doubt() const {
  bool has_blanks = false;
  bool has_cells = text.starts_with('"');
  bool has_decimal_commas = false;  // where another separator parts the cells
  for (size_t i = 1; i < values.size(); ++i) {
    const std::string_view gap = gap_before(*this, i);
    has_blanks |= has(gap, ' ');
    has_cells |= gap.find_first_of(",;\t") != kNowhere;
    has_decimal_commas |= has(gap, ';') || (has(gap, '\t') && !has(gap, ','));
  }
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t previous = i == 0 ? 0 : columns[i - 1];
    if (columns[i] > previous + 1)
      return {{previous + 1, "the cell is empty; write 0 for nothing"}};
    if (i == 0 || !is_number(values[i - 1]) || !is_number(values[i])) continue;
    const std::string_view gap = gap_before(*this, i);
    const bool grouped = values[i - 1].size() <= 3 && values[i].size() == 3;
    if ((gap == "," && (has_decimal_commas || (grouped && has_blanks))) ||
        (gap == " " && grouped && has_cells)) {
      return {{previous, "this may be one number or two; use one kind of separator"}};
    }
  }
  return std::nullopt;
}

std::optional<size_t> TableRow::column_lacking_in(const TableRow& other) const {
  const auto lacking = std::ranges::find_if(
      columns, [&](size_t column) { return !std::ranges::binary_search(other.columns, column); });
  return lacking == columns.end() ? std::nullopt : std::optional(*lacking);
}

}  // namespace reprise
