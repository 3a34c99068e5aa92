#include "analysis/tables/text_table.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace sortie {
namespace {

/// Larger numbers get an exponent. No count of bytes or seconds comes near it.
constexpr double longest_plain = 1e15;

/// The columns that text takes on a terminal, found from how much fmt pads it.
std::size_t display_width(const std::string& text) {
  const std::size_t room = 2 * text.size();
  return room - (fmt::formatted_size("{:<{}}", text, room) - text.size());
}

}  // namespace

std::string text_table(const std::vector<TextRow>& rows, std::string_view alignment) {
  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column < alignment.size(); ++column) {
    const auto is_blank = [&](const TextRow& row) { return row[column].empty(); };
    if (rows.size() > 1 && std::all_of(rows.begin() + 1, rows.end(), is_blank)) continue;
    std::size_t width = 0;
    for (const TextRow& row : rows) width = std::max(width, display_width(row[column]));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      lines[i] += alignment[column] == '>' ? fmt::format("{:>{}}  ", rows[i][column], width)
                                           : fmt::format("{:<{}}  ", rows[i][column], width);
    }
  }
  std::string text;
  for (const std::string& line : lines)
    (text += line.substr(0, line.find_last_not_of(' ') + 1)) += '\n';
  return text;
}

std::string rounded(double value) {
  if (std::isnan(value)) return "";
  const double size = std::abs(value);
  return size >= 1e3 && size < longest_plain ? fmt::format("{:.0f}", value)
                                             : fmt::format("{:.4g}", value);
}

std::string rounded_for(double value, double margin) {
  if (!std::isnormal(margin) || !(std::abs(value) < longest_plain)) return rounded(value);
  const int decimals = std::max(0, 1 - static_cast<int>(std::floor(std::log10(margin))));
  if (decimals > 7) return rounded(value);
  const bool would_vanish = value != 0 && std::abs(value) < 0.5 * std::pow(10, -decimals);
  return would_vanish ? fmt::format("{:.1g}", value) : fmt::format("{:.{}f}", value, decimals);
}

}  // namespace sortie
