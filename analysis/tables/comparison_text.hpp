// A comparison in words, for the terminal and the report.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/statistics/comparison.hpp"
#include "analysis/tables/text_table.hpp"

namespace sortie {

/// "better", "tie", "worse" or "unsettled"; "higher" or "lower" where neither is better; empty if
/// untested.
std::string standing_word(Standing standing, Better better);

/// "0.12 to 0.34", with the decimals that `margin` calls for; "no spread"; or empty.
std::string interval_text(const Estimate& estimate, double margin);

/// What was compared: "kl_error (lower is better), 50 paired trials".
std::string comparison_heading(const Comparison& comparison);

/// A header, then the levels from best to worst.
std::vector<TextRow> comparison_rows(const Comparison& comparison);

/// A headline that says who is best, then where that reverses, what is still open and then the
/// caveats.
std::vector<std::string> conclusions(const Comparison& comparison);

/// The caveats of several comparisons, each once.
std::vector<std::string> all_caveats(std::span<const Comparison> comparisons);

/// The heading, rows and conclusions, as plain text.
std::string to_text(const Comparison& comparison);

}  // namespace sortie
