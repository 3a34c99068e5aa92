#include "analysis/tables/csv.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "sim/config/value_text.hpp"

namespace sortie {

namespace {

/// As the label of a swept value may be.
bool is_negative_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() && std::isfinite(number);
}

/// Quoted where needed. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string csv_text(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  const bool is_formula = first != std::string_view::npos &&
                          std::string_view("=+-@\t\r").contains(text[first]) &&
                          !is_negative_number(text);
  std::string cell = is_formula ? "'" : "";
  const auto needs_quotes = [](char letter) {
    return letter == ',' || letter == ';' || letter == '"' || letter == '\t' || letter == '\r' ||
           letter == '\n';
  };
  if (std::ranges::none_of(text, needs_quotes)) {
    cell += text;
    return cell;
  }
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return '"' + cell + '"';
}

}  // namespace

void RowSink::value(const Value& value) {
  if (value.is<double>()) return number(value.number());
  text(to_label(value));
}

void RowSink::start_row() {
  for (const Value& cell : row_start_) value(cell);
}

void CsvWriter::set_row_start(const Value::List& cells) {
  const std::size_t written = buffer_.size();
  for (const Value& cell : cells) value(cell);
  row_start_text_.assign(buffer_, written);
  buffer_.resize(written);
}

void CsvWriter::number(double value) {
  if (!std::isnan(value)) append_number(buffer_, value);
  buffer_ += ',';
}

void CsvWriter::text(std::string_view value) { (buffer_ += csv_text(value)) += ','; }

void CsvWriter::end_row() {
  buffer_.back() = '\n';
  if (buffer_.size() > 1 << 16) flush();
}

void CsvWriter::flush() {
  write_(buffer_);
  buffer_.clear();
}

}  // namespace sortie
