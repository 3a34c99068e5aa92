// The words and numbers in a cell, as people and spreadsheets write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "environments/formats/placeholders.hpp"

namespace sortie {

/// Inline, and without the standard library's searches, which make a call for each letter.
inline std::string_view trimmed(std::string_view text, std::string_view blanks = " \t\r\n") {
  const auto is_blank = [&](char letter) {
    bool found = false;
    for (const char blank : blanks) found |= letter == blank;
    return found;
  };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

bool is_utf8(std::string_view text);

/// The form in which names are compared: Unicode's NFKC case folding, trimmed.
std::string folded(std::string_view text);

/// In quotes, escaped and cut short, for a message.
std::string shown(std::string_view text);

/// What a cell's digits mean under each convention. Both are set for "12", and for "1,234", where
/// they differ; neither is set for text.
struct NumberReadings {
  std::optional<double> with_decimal_point;
  std::optional<double> with_decimal_comma;

  bool is_number() const { return with_decimal_point || with_decimal_comma; }
};

/// Thousands may be grouped, and a percent sign follow. An empty cell, NaN, NA, #N/A and null are
/// NaN.
NumberReadings read_number(std::string_view cell);

/// Whether it is in a list of words with a space on each side.
bool is_among(std::string_view list, std::string_view word);

}  // namespace sortie
