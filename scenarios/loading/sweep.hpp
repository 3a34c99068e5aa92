// What a scenario's sweep and cases change at each point.
#pragma once

#include <optional>
#include <vector>

#include "analysis/store/grid.hpp"
#include "scenarios/loading/scenario.hpp"
#include "sim/config/key_path.hpp"

namespace sortie {

/// A view: the scenario must outlive it.
class Sweep {
 public:
  struct Override {
    KeyPath path;
    const Value* value;
  };

  /// Refuses overrides that contradict each other, or that touch what the whole study shares.
  explicit Sweep(const Scenario& scenario);

  const Grid& grid() const { return grid_; }

  /// The axes along which anything under or above `path` changes.
  std::vector<std::size_t> axes_touching(const KeyPath& path) const;

  /// The overrides that one axis applies at a point.
  std::vector<Override> overrides(std::size_t point, std::size_t axis) const;

  /// Each key that a case sets or the sweep lists, with a value to point an error at.
  const std::vector<Override>& keys() const { return keys_; }

 private:
  bool is_cases(std::size_t axis) const { return axis == 0 && !cases_.empty(); }

  Grid grid_;
  std::vector<std::vector<Override>> cases_;
  std::vector<Override> swept_;  ///< Each value is the whole list.
  std::vector<Override> keys_;
};

}  // namespace sortie
