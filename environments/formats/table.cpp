#include "environments/formats/table.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <boost/algorithm/string/erase.hpp>
#include <fmt/format.h>

#include "environments/formats/cell_text.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

/// The header is sought in this many rows, or fewer if they hold many cells.
constexpr std::size_t most_opening_rows = 200;
constexpr std::size_t most_opening_cells = 100'000;

using Names = std::vector<std::string>;

bool is_units_row(std::span<const std::string_view> cells) {
  constexpr std::string_view units =
      " - % wt% wt.% mass% at% ppm ppb mg/kg cps c/s counts/s count counts cts km m cm mm um μm nm "
      "px pixel pixels s ms deg unit units 0/1 ";
  return std::ranges::all_of(cells, [&](std::string_view cell) {
    return cell.empty() || is_among(units, boost::erase_all_copy(folded(cell), " ")) ||
           cell.starts_with('(') || cell.starts_with('[');
  });
}

/// The row's cells up to the last filled one. NumPy puts "# " before its headers.
Names names_in(DelimitedText& row) {
  Names names(row.cells().begin(), row.cells().begin() + row.filled_cells());
  if (row.is_comment()) {
    names[0] = trimmed(std::string_view(names[0]).substr(1));
    if (names[0].empty() && names.size() > 1) names.erase(names.begin());
  }
  return names;
}

struct OpeningRow {
  std::size_t line;
  Names names;
  std::size_t written_cells;
  bool is_units;
  std::size_t numbers = 0;  ///< Placeholders such as NaN included.
  std::set<std::string> words = {};
};

std::vector<OpeningRow> opening_rows(DelimitedText text) {
  std::vector<OpeningRow> rows;
  for (std::size_t cells = 0; rows.size() < most_opening_rows &&
                              (cells < most_opening_cells || rows.size() < 20) && text.next();) {
    OpeningRow row{text.line(), names_in(text), text.cells().size(), is_units_row(text.cells())};
    for (const std::string& name : row.names) {
      if (name.empty()) continue;
      if (read_number(name).is_number()) {
        ++row.numbers;
      } else {
        row.words.insert(folded(name));
      }
    }
    cells += row.names.size();
    rows.push_back(std::move(row));
  }
  return rows;
}

const OpeningRow* header_by_names(const std::vector<OpeningRow>& rows, const Names& expected) {
  const auto matches = [&](const OpeningRow& row) {
    return std::ranges::count_if(
        expected, [&](const std::string& name) { return row.words.contains(folded(name)); });
  };
  const auto best = std::ranges::max_element(rows, {}, matches);
  return matches(*best) > 0 ? &*best : nullptr;
}

/// The row with the most numbers stands for the body. Of the rows down to the first that is like
/// it, the header is as wide as the body and has the most different words.
const OpeningRow* header_by_shape(const std::vector<OpeningRow>& rows) {
  const auto rank = [](const OpeningRow& row) { return std::pair(row.numbers, row.names.size()); };
  const OpeningRow& body = *std::ranges::max_element(rows, {}, rank);
  const OpeningRow* header = nullptr;
  std::pair<bool, std::size_t> best_score;
  for (const OpeningRow& row : rows) {
    const bool fits =
        row.names.size() >= body.names.size() && row.names.size() <= body.written_cells;
    const bool is_body = row.names.size() * 2 > body.names.size() && row.numbers * 2 > body.numbers;
    const std::pair score(fits, row.words.size());
    const bool is_lone_title = row.names.size() == 1 && body.names.size() > 1;
    const bool is_wordy = row.words.size() > (is_body ? body.words.size() : 0);
    const bool wins_tie = !is_body && body.numbers > 0;
    if (is_wordy && !is_lone_title && !(row.is_units && header != nullptr) &&
        (score > best_score || (score == best_score && wins_tie))) {
      header = &row;
      best_score = score;
    }
    if (is_body && (fits || &row == &body)) break;
  }
  return header;
}

}  // namespace

Table::Table(DelimitedText text, const Names& expected) : text_(std::move(text)) {
  const std::vector<OpeningRow> rows = opening_rows(text_);
  if (rows.empty()) throw InputError(text_.name() + ": is empty");
  const OpeningRow* header = header_by_names(rows, expected);
  if (header == nullptr) header = header_by_shape(rows);
  if (header == nullptr) {
    throw InputError(text_.name() +
                     ": has no header row that names its columns. Add one; or, if this is one "
                     "element's image, give the folder that holds it");
  }
  header_line_ = header->line;
  while (text_.next() && text_.line() < header_line_) {
    for (const std::string& name : names_in(text_)) title_ += name + " ";
  }
  headings_ = header->names;
  for (const std::string& heading : headings_) {
    if (!is_utf8(heading)) text_.fail(shown(heading) + " is not UTF-8. " + encoding_advice);
    keys_.push_back(folded(heading));
  }
  join_units();
}

void Table::join_units() {
  DelimitedText below = text_;
  if (!below.next() || below.filled_cells() > headings_.size() || !is_units_row(below.cells())) {
    return;
  }
  for (std::size_t column = 0; column < below.filled_cells(); ++column) {
    const std::string_view unit = trimmed(below.cells()[column], "()[]- ");
    if (!unit.empty() && is_utf8(unit)) headings_[column] += fmt::format(" ({})", unit);
  }
  text_ = below;
}

std::optional<std::size_t> Table::find(std::string_view heading) const {
  const std::string key = folded(heading);
  const auto found = std::ranges::find(keys_, key);
  if (found == keys_.end()) return std::nullopt;
  if (std::ranges::count(keys_, key) > 1) {
    fail_at_header(fmt::format("two columns are named {}; rename one", shown(heading)));
  }
  return found - keys_.begin();
}

std::size_t Table::column(std::string_view heading) const {
  if (const std::optional<std::size_t> found = find(heading)) return *found;
  fail_at_header(
      fmt::format("no column is named {}. {}", shown(heading), suggestion(heading, headings_)));
}

std::vector<std::string> Table::headings_besides(std::span<const std::size_t> columns) const {
  std::vector<std::string> others;
  for (std::size_t column = 0; column < headings_.size(); ++column) {
    if (!std::ranges::contains(columns, column) && !headings_[column].empty()) {
      others.push_back(headings_[column]);
    }
  }
  return others;
}

bool Table::next() {
  const std::size_t width = headings_.size();
  while (text_.next()) {
    // A row with text is likely to be followed by more, so the fast way is then seldom tried.
    const bool may_be_plain = !numbers_.empty() || rows_ % 16 == 0;
    if (!may_be_plain || !text_.plain_numbers(numbers_)) numbers_.clear();
    const bool fits_plainly =
        numbers_.size() == width || (numbers_.size() == width + 1 && std::isnan(numbers_.back()));
    if (!fits_plainly && (text_.cells().size() < width || text_.filled_cells() > width)) {
      // An instrument may sign off with a line such as "Printed: 3 May".
      const bool is_note = text_.filled_cells() == 1 && cell(0).contains(':') && cell(0)[0] >= 'A';
      if (text_.is_comment() || (is_note && text_.most_rows_left() == 0)) continue;
      text_.fail_as_ragged(width, fmt::format("the header on line {}", header_line_));
    }
    ++rows_;
    return true;
  }
  if (rows_ == 0) fail_at_header("no rows follow the header");
  return false;
}

bool Table::is_summary(std::string_view words) {
  if (!numbers_.empty()) return false;
  const auto cells = text_.cells();
  const std::string_view first = *std::ranges::find_if_not(cells, &std::string_view::empty);
  if (first.front() <= '9' || first.size() < 2) return false;
  std::string word = folded(first);
  std::erase_if(word, [](char letter) { return letter == ' ' || letter == '.' || letter == ':'; });
  return is_among(words, word);
}

bool Table::is_total() {
  constexpr std::string_view totals = " total totals sum mean ";
  if (is_summary(totals)) return true;
  if (has_average_class_ || !is_summary(" average ")) return false;
  for (Table below = *this; !has_average_class_ && below.next();)
    has_average_class_ = !below.is_summary(totals);
  return !has_average_class_;
}

double Table::required_number(std::size_t column) {
  const double found = number(column);
  if (std::isnan(found)) throw complaint(column, "a number");
  return found;
}

InputError Table::complaint(std::size_t column, std::string_view allowed) {
  return InputError{fmt::format("{}:{}: column {}: found {}, expected {}", text_.name(),
                                text_.line(), headings_[column], shown(cell(column)), allowed)};
}

void Table::fail_at_header(std::string_view problem) const {
  throw InputError(fmt::format("{}:{}: {}", text_.name(), header_line_, problem));
}

}  // namespace sortie
