// The time that a raster scan takes, and the samples that its budgets leave room for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "sim/options.hpp"
#include "sim/time.hpp"

namespace sortie {

/// What a scenario says of the instrument and its budgets.
struct ScanOptions {
  std::string mode = "pool";  ///< Also the family of the policies that it takes.
  std::optional<std::int64_t> sample_budget;
  std::optional<Ticks> time_budget;
  Ticks quick_dwell{0};
  Ticks long_dwell{0};
  Ticks move_time{0};
  bool spend_budget = false;
  std::size_t most_points = 0;  ///< Of any trial's raster.

  /// All but the budgets, which belong to the mission.
  void declare(Declarations& options);

  /// Fails through `table` unless the quick scan of that many points fits the time.
  void check_fits(const Section& table, std::size_t points) const;

  bool is_pool() const { return mode == "pool"; }
  Ticks point_cost() const { return move_time + quick_dwell; }
  /// A pool mission has to go back to the point.
  Ticks sample_cost() const { return is_pool() ? move_time + long_dwell : long_dwell; }

  // These require `check_fits`.
  Ticks scan_time(std::size_t points) const {
    return point_cost() * static_cast<std::int64_t>(points);
  }
  /// The samples that fit beside the quick scan, whose time is always reserved.
  std::int64_t samples_in_time(std::size_t points) const;
  /// B: the least of the sample budget, what fits the time, and the points.
  std::size_t samples(std::size_t points) const;
};

}  // namespace sortie
