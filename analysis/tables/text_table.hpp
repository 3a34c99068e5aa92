// Aligned columns for a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sortie {

using TextRow = std::vector<std::string>;

/// `alignment` has a '<' or '>' for each column. A column with nothing below its first row is left
/// out.
std::string text_table(const std::vector<TextRow>& rows, std::string_view alignment);

/// About four significant digits; empty for a missing value.
std::string rounded(double value);

/// With the decimals that give `margin` two digits. As `rounded` where that would not do.
std::string rounded_for(double value, double margin);

}  // namespace sortie
