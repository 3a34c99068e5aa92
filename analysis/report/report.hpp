// Writes a study's report: DIR/report.html, and each figure as SVG, PDF and CSV in DIR/figures/.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analysis/statistics/comparison.hpp"

namespace sortie {

struct WrittenReport {
  std::filesystem::path page;
  /// For the front end to show: figures that gnuplot did not draw, and files that were moved aside.
  std::vector<std::string> warnings;
};

/// Needs only the store. Without a working gnuplot, it writes the page and the figures' data.
/// It opens with the answer to `question`, and all of it keeps to that question's `where`.
WrittenReport write_report(const std::filesystem::path& folder, ComparisonRequest question);

}  // namespace sortie
