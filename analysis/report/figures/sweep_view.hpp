// Which part of a sweep a figure shows: the keys along its axes, and the settings of its panels.
#pragma once

#include <string>
#include <vector>

#include "analysis/store/catalog.hpp"

namespace sortie {

/// One of the grid's axes as a figure's axis. Numbers and times ascend.
struct SweptKey {
  SweptKey(const Catalog& catalog, std::size_t axis, std::size_t most_values);

  std::string label;
  /// For each value shown. A sweep point's number is its panel's offset plus one from each key.
  std::vector<std::size_t> offsets;
  std::vector<std::string> names;
  std::vector<double> numbers;  ///< Empty unless all values are numbers or times.
  std::string omission;         ///< A sentence, if values are left out.
};

struct SweepPanels {
  /// Every combination of the axes that vary but are not `plotted`, or `most` of them.
  SweepPanels(const Catalog& catalog, const std::vector<std::size_t>& plotted, std::size_t most);

  std::vector<std::size_t> offsets;
  std::vector<std::vector<std::string>> titles;
  std::string omission;
};

/// The one or two swept keys with the most values, in the file's order; failing that the cases;
/// failing that nothing.
std::vector<std::size_t> axes_to_plot(const Grid& grid);

}  // namespace sortie
