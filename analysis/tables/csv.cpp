#include "analysis/tables/csv.hpp"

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

}  // namespace

std::string csv_text(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  const bool is_formula = first != std::string_view::npos &&
                          text.find_first_of("=+-@\t\r") == first && !is_negative_number(text);
  std::string cell = is_formula ? "'" : "";
  if (text.find_first_of(",;\"\t\r\n") == std::string_view::npos) return cell.append(text);
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return '"' + cell + '"';
}

void RowSink::value(const Value& value) {
  if (value.is<double>()) return number(value.number());
  text(to_label(value));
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
