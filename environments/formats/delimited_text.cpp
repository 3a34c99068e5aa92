#include "environments/formats/delimited_text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include "environments/formats/cell_text.hpp"
#include "environments/formats/short_decimal.hpp"
#include "sim/config/errors.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

constexpr auto npos = std::string_view::npos;

/// Takes from `text` up to the first `mark`, and drops the mark.
std::string_view take_until(char mark, std::string_view& text) {
  const std::string_view taken = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

/// A carriage return alone also ends a line.
std::shared_ptr<const std::string> with_line_feeds(std::string& bytes) {
  for (std::size_t at = bytes.find('\r'); at != npos; at = bytes.find('\r', at + 1)) {
    if (bytes[at + 1] != '\n') bytes[at] = '\n';
  }
  return std::make_shared<const std::string>(std::move(bytes));
}

/// Those outside quotes. A run of spaces counts once.
std::size_t count_separators(std::string_view line, char separator) {
  if (!line.contains(separator)) return 0;
  std::size_t count = 0;
  bool is_quoted = false;
  char previous = 0;
  for (const char letter : line) {
    is_quoted ^= letter == '"';
    count += !is_quoted && letter == separator && !(letter == ' ' && previous == ' ');
    previous = letter;
  }
  return count;
}

/// The candidate that cuts the most of the first lines into the same number of cells. Ties go to
/// those that are rarest inside a cell, and spaces need twice the support of any other.
char find_separator(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t size = 0;
       !text.empty() && lines.size() < 200 && (size < 1 << 15 || lines.size() < 8);) {
    const std::string_view line = trimmed(take_until('\n', text), " \r");
    if (!line.empty() && !line.starts_with("# ")) lines.push_back(line);
    size += line.size();
  }
  char best = ',';
  std::size_t most_support = 0;
  for (const char candidate : std::string_view("\t;|, ")) {
    std::map<std::size_t, std::size_t> support;
    for (const std::string_view line : lines) {
      const std::size_t count = count_separators(line, candidate);
      support[count] += candidate == ' ' ? 1 : 2;
      if (count == 0 || support[count] <= most_support) continue;
      most_support = support[count];
      best = candidate;
    }
  }
  return best;
}

/// Separators are first listed with no branch, as the processor cannot guess where a cell will end.
void split(std::string_view row, char separator, std::vector<std::string_view>& cells) {
  const char* first = row.data();
  const auto end_cell_at = [&](const char* end) {
    const std::string_view cell = trimmed({std::exchange(first, end + 1), end}, " \t");
    cells.emplace_back(cell.data(), cell.size());
  };
  std::array<std::uint32_t, 256> places;
  for (std::size_t start = 0; start < row.size(); start += places.size()) {
    const std::string_view part = row.substr(start, places.size());
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < part.size(); ++i) {
      places[count] = i;
      count += part[i] == separator;
    }
    for (const std::uint32_t place : std::span(places).first(count)) end_cell_at(&part[place]);
  }
  end_cell_at(row.data() + row.size());
}

void skip_blanks(std::string_view& text, char separator) {
  while (!text.empty() && text[0] != separator && (text[0] == ' ' || text[0] == '\t')) {
    text.remove_prefix(1);
  }
}

/// Moves quoted text from `line` to `cell`, and returns whether the cell ends in this line. A quote
/// is stray if it is not doubled and does not end the cell.
bool take_quoted(std::string_view& line, char separator, std::string& cell, bool& has_stray) {
  while (line.contains('"')) {
    cell += take_until('"', line);
    std::string_view after = line;
    skip_blanks(after, separator);
    if (after.empty() || after[0] == separator) {
      line = after;
      return true;
    }
    cell += '"';
    has_stray |= line[0] != '"';
    if (line[0] == '"') line.remove_prefix(1);
  }
  cell += line;
  return false;
}

}  // namespace

DelimitedText::DelimitedText(std::string name, std::string bytes, std::string_view decimal,
                             char separator)
    : name_(std::move(name)), text_(with_line_feeds(bytes)), unread_(*text_) {
  if (unread_.starts_with("\xEF\xBB\xBF")) unread_.remove_prefix(3);
  if (unread_.substr(0, 12).find('\0') != npos) {
    throw InputError(name_ +
                     ": is not UTF-8 text, nor a format that Sortie knows. For UTF-16, set "
                     "encoding = \"utf-16\"");
  }
  separator_ = separator != 0 ? separator : find_separator(unread_);
  if (!decimal.empty()) decimal_mark_ = decimal == "," ? Mark::comma : Mark::point;
}

std::string_view DelimitedText::take_line() {
  if (++lines_taken_ % 256 == 0) throw_if_interrupted();
  return trimmed(take_until('\n', unread_), " \r");
}

inline std::string_view DelimitedText::without_blanks(std::string_view line) const {
  const std::array blanks{' ', '\t', '\r', separator_};
  return trimmed(line, {blanks.data(), blanks.size()});
}

bool DelimitedText::next() {
  while (!unread_.empty()) {
    row_ = take_line();
    line_ = lines_taken_;
    cells_.clear();
    unquoted_.reset();
    if (row_.starts_with("```")) continue;  // The fence around a table pasted from Markdown.
    if (row_.contains('"')) unquote();
    if (unquoted_ ? filled_cells() > 0 : !without_blanks(row_).empty()) return true;
  }
  return false;
}

std::size_t DelimitedText::most_rows_left() const {
  std::size_t rows = 0;
  for (std::string_view rest = unread_; !rest.empty();) {
    rows += !without_blanks(take_until('\n', rest)).empty();
  }
  return rows;
}

// A stray quote is forgiven within one line. It must never swallow the rows that follow.
void DelimitedText::unquote() {
  constexpr const char* unclosed = "a quote opens here and is not closed at the end of its cell";
  std::vector<std::string> cells;
  bool has_stray = false;
  for (std::string_view rest = row_;; rest.remove_prefix(1)) {
    std::string& cell = cells.emplace_back();
    skip_blanks(rest, separator_);
    if (rest.starts_with('"')) {
      for (rest.remove_prefix(1); !take_quoted(rest, separator_, cell, has_stray); cell += '\n') {
        if (has_stray || unread_.empty()) fail(unclosed);
        rest = take_line();
      }
    } else {
      cell = rest.substr(0, rest.find(separator_));
      rest.remove_prefix(cell.size());
      has_stray |= cell.contains('"');
    }
    if (rest.empty()) break;
  }
  if (has_stray && lines_taken_ > line_) fail(unclosed);
  unquoted_ = std::make_shared<const std::vector<std::string>>(std::move(cells));
}

std::span<const std::string_view> DelimitedText::cells() {
  if (!cells_.empty()) return cells_;
  if (unquoted_) {
    for (const std::string& cell : *unquoted_) cells_.push_back(trimmed(cell));
  } else {
    split(row_, separator_, cells_);
  }
  if (separator_ == ' ') std::erase(cells_, "");
  return cells_;
}

std::size_t DelimitedText::filled_cells() {
  if (cells_.empty() && !unquoted_ && separator_ != ' ') {
    const std::string_view filled = without_blanks(row_);
    return std::count(row_.data(), filled.data() + filled.size(), separator_) + 1;
  }
  std::size_t count = cells().size();
  while (count > 0 && cells_[count - 1].empty()) --count;
  return count;
}

// Where the number at `first` ends; null if it is none, or could be a group of thousands.
inline const char* DelimitedText::read_plain(const char* first, const char* last,
                                             double& number) const {
  const bool has_commas = has_decimal_commas();
  const auto [stop, error] = fast_float::from_chars_advanced(
      first, last, number,
      fast_float::parse_options(fast_float::chars_format::general, has_commas ? ',' : '.'));
  if (error != std::errc() || !std::isfinite(number)) return nullptr;
  return is_mark_settled() || stop - first < 5 || stop[-4] != '.' ? stop : nullptr;
}

bool DelimitedText::plain_numbers(std::vector<double>& numbers) {
  numbers.clear();
  const char* at = row_.data();
  const char* const end = at + row_.size();
  const char separator = separator_;
  const char mark = has_decimal_commas() ? ',' : '.';
  const bool is_settled = is_mark_settled();
  while (at != end) {
    while (end - at > 8) {
      const ShortDecimal number = read_short_decimal(at, mark);
      if (number.length == 0 || at[number.length] != separator) break;
      if (number.decimals == 3 && !is_settled) return false;
      numbers.push_back(number.value);
      at += number.length + 1;
    }
    while (at != end && *at == ' ') ++at;
    if (at == end) break;
    double number = 0;
    at = read_plain(at, end, number);
    if (at == nullptr) return false;
    numbers.push_back(number);
    if (at == end) return true;
    if (*at++ != separator) return false;
  }
  numbers.push_back(NAN);
  return true;
}

void DelimitedText::numbers(std::vector<double>& numbers) {
  if (plain_numbers(numbers)) return;
  numbers.resize(cells().size());
  for (std::size_t column = 0; column < numbers.size(); ++column) {
    numbers[column] = try_number(column).value_or(HUGE_VAL);
    if (!std::isinf(numbers[column])) continue;
    fail(fmt::format("column {}: found {}, expected a finite number", column + 1,
                     shown(cells()[column])));
  }
}

// Looks for numbers that only one convention explains. Failing those, a point is taken as decimal
// where commas or spaces separate the cells, and so is any mark that only ever precedes "000".
DelimitedText::Mark DelimitedText::decimal_mark_in_use() const {
  constexpr std::size_t enough = 20;
  std::size_t points = 0;
  std::size_t commas = 0;
  std::size_t round_points = 0;
  std::size_t round_commas = 0;
  std::size_t other_doubts = 0;
  DelimitedText scout = *this;
  scout.unread_ = *text_;
  scout.lines_taken_ = 0;
  while (points + commas < enough && (other_doubts > 0 || round_points + round_commas < enough) &&
         scout.next()) {
    for (const std::string_view cell : scout.cells()) {
      if (cell.find_first_of(".,") == npos) continue;
      const auto [as_point, as_comma] = read_number(cell);
      points += as_point && !as_comma;
      commas += as_comma && !as_point;
      if (!as_point || !as_comma) continue;
      if (cell.contains('.') && (separator_ == ',' || separator_ == ' ')) {
        ++points;
      } else {
        ++(cell.ends_with(".000")   ? round_points
           : cell.ends_with(",000") ? round_commas
                                    : other_doubts);
      }
    }
  }
  if (points + commas + other_doubts == 0 && round_points + round_commas > 3) {
    points = round_points;
    commas = round_commas;
  }
  if ((points > 0) == (commas > 0)) return Mark::unknown;
  return points > 0 ? Mark::point : Mark::comma;
}

std::optional<double> DelimitedText::try_number(std::size_t column) {
  const std::string_view cell = cells()[column];
  if (cell.empty()) return NAN;
  const char* const end = cell.data() + cell.size();
  if (!unquoted_ && text_->data() + text_->size() - cell.data() >= 8) {
    const ShortDecimal number = read_short_decimal(cell.data(), has_decimal_commas() ? ',' : '.');
    if (number.length == cell.size() && (number.decimals != 3 || is_mark_settled()))
      return number.value;
  }
  if (double number = 0; read_plain(cell.data(), end, number) == end) return number;

  const auto [as_point, as_comma] = read_number(cell);
  has_percent_signs_ |= (as_point || as_comma) && cell.ends_with('%');
  if (!as_comma || as_point == as_comma || std::isnan(*as_comma)) return as_point;
  if (decimal_mark_ == Mark::unknown) decimal_mark_ = decimal_mark_in_use();
  if (!as_point) return as_comma;
  if (decimal_mark_ == Mark::unknown) {
    fail(fmt::format(
        R"({} may mean {} or {}, and the file's other numbers do not tell. Save it without )"
        R"(thousands separators, or set decimal = "." or decimal = ",")",
        shown(cell), *as_point, *as_comma));
  }
  return decimal_mark_ == Mark::point ? as_point : as_comma;
}

void DelimitedText::fail(std::string_view problem) const {
  throw InputError(fmt::format("{}:{}: {}", name_, line_, problem));
}

void DelimitedText::fail_as_ragged(std::size_t expected, std::string_view model) {
  const bool is_long = filled_cells() > expected;
  const char* cause = "";
  if (is_long && separator_ == ',') cause = " Commas inside a number or a name need quotes.";
  if (!is_long && most_rows_left() == 0) cause = " The file seems to be cut short.";
  fail(fmt::format("found {}, but {} has {}.{}", counted(filled_cells(), "cell"), model, expected,
                   cause));
}

}  // namespace sortie
