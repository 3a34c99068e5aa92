// Delimited text with named columns. It finds the header below any title rows, and refuses rows
// that do not fit it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "environments/formats/cell_text.hpp"
#include "environments/formats/delimited_text.hpp"
#include "sim/config/errors.hpp"

namespace sortie {

constexpr const char* encoding_advice = R"(Set `encoding`, such as to "cp1252")";

class Table {
 public:
  static constexpr double text_mark = HUGE_VAL;

  /// The header is the first row with the most of the `expected` names. Where none is given or
  /// found, it is the row of names that best fits the numbers below it.
  explicit Table(DelimitedText text, const std::vector<std::string>& expected = {});

  /// As written. A row of units below the header is joined on, as in "x (mm)".
  const std::vector<std::string>& headings() const { return headings_; }
  /// Those of the other columns that have one.
  std::vector<std::string> headings_besides(std::span<const std::size_t> columns) const;
  /// The rows above the header, as one text.
  const std::string& title() const { return title_; }

  /// Blind to letter case. Fails if two columns have the name.
  std::optional<std::size_t> find(std::string_view heading) const;
  /// As `find`, but fails if there is none, listing those that there are.
  std::size_t column(std::string_view heading) const;

  /// Moves to the next row. Fails if it is ragged, or if the table turns out to have no rows.
  bool next();
  std::string_view cell(std::size_t column) { return text_.cells()[column]; }
  /// Whether the row starts with one of these words, as a spreadsheet's row of totals does.
  bool is_summary(std::string_view words);
  /// The same for a table of sites, where "average" is a class unless only totals follow it.
  bool is_total();
  /// NaN for a missing value, and `text_mark` for text or an infinity.
  double number_or_text(std::size_t column) {
    const double found =
        numbers_.empty() ? text_.try_number(column).value_or(text_mark) : numbers_[column];
    return !is_fill(found) ? found : std::isinf(found) ? text_mark : NAN;
  }
  /// The same, but it fails on text.
  double number(std::size_t column) {
    const double found = number_or_text(column);
    if (found == text_mark) throw complaint(column, "a finite number");
    return found;
  }
  /// Fails on text and on a missing value.
  double required_number(std::size_t column);

  DelimitedText& text() { return text_; }

  /// "file:line: column NAME: found <the cell>, expected <allowed>"
  InputError complaint(std::size_t column, std::string_view allowed);
  [[noreturn]] void fail_at_header(std::string_view problem) const;

 private:
  void join_units();

  DelimitedText text_;
  std::string title_;
  std::vector<std::string> headings_;
  std::vector<std::string> keys_;  ///< The headings folded, without units.
  std::size_t header_line_ = 0;
  std::size_t rows_ = 0;
  std::vector<double> numbers_;
  bool has_average_class_ = false;
};

}  // namespace sortie
