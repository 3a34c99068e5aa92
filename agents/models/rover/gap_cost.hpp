// A quick stand-in for the error of a map made from readings at some nodes. It sums, over the
// nodes, about the square of the distance to the nearest reading, with (Σ d⁻⁸)^(−1/8) as a smooth
// least distance. Adding or moving a reading changes only the nodes around it. Its constants were
// fitted to the errors of maps of real terrain.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "agents/models/rover/planning_grid.hpp"
#include "sim/numerics/batch.hpp"

namespace sortie {

class GapCost {
 public:
  /// `weights` says by node how much its error matters, beyond how many sites it stands for. It may
  /// be empty. `growth` is about the power of the distance; with less, a tour has more stops.
  GapCost(const PlanningGrid& grid, std::span<const float> weights, double growth = 2.7);

  double total() const { return total_; }

  /// What the total would change by. A move's two nodes must be within `longest_move`.
  double change(std::optional<Node> removed, std::optional<Node> added) const;
  void apply(std::optional<Node> removed, std::optional<Node> added);
  /// Adds a reading that will not be removed, unless many are there already.
  void fix(Node node);
  /// The total, were these nodes read too.
  double total_with(std::span<const Node> nodes) const;

  /// In columns and in rows.
  MapCell longest_move() const { return {reach_.column / 2, reach_.row / 2}; }

 private:
  template <class Visit>
  void for_each_batch(std::optional<Node> removed, std::optional<Node> added,
                      const Visit& visit) const;
  FloatBatch gap(IntegerBatch closeness) const;

  std::int32_t columns_;
  std::int32_t rows_;
  MapCell reach_;          ///< Beyond it a reading tells nothing.
  std::int32_t row_step_;  ///< On a fine lattice, only every few rows are kept.
  std::int32_t stride_;
  std::int32_t table_stride_;
  float slope_;
  float typical_level_ = 0;
  std::vector<std::int32_t> table_;  ///< d⁻⁸ in whole numbers, so that a removal is exact.
  std::vector<std::int32_t> closeness_;
  std::vector<float> weights_;
  std::vector<float> gaps_;
  double total_ = 0;
};

/// What it stands in for, which takes far longer: the mean variance that readings at these nodes
/// leave in a rough field.
double variance_left(const PlanningGrid& grid, std::span<const Node> nodes);

}  // namespace sortie
