// What a transect mission had achieved at one moment, with the truth to score it against.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/time.hpp"

namespace sortie {

struct TransectRecord {
  static constexpr const char* family = "transect";

  std::int64_t samples = 0;
  std::int64_t encounters = 0;
  Ticks time_used{0};

  /// The deadline or checkpoint that it is scored at, however early the mission ended. Without a
  /// deadline, the mission's end.
  Ticks scored_at{0};

  // One entry for each true class, met or not. A map with regions has one for each class in each.
  std::span<const double> truth;   ///< The success rates in force, the same for every policy.
  std::span<const double> shares;  ///< Of the map, that the entry's region covers. Else empty.
  std::vector<double> estimates;
  std::vector<std::int64_t> samples_taken;
  std::vector<std::int64_t> samples_since_change;  ///< Since success rates last changed.

  std::vector<Ticks> alarms;
  std::size_t false_alarms = 0;       ///< How many of `alarms` came before the first change.
  std::optional<Ticks> first_change;  ///< Empty until there has been one.

  double hoeffding_delta = 0.05;  ///< The chance that an error exceeds its Hoeffding bound.

  double weight(std::size_t entry) const { return shares.empty() ? 1 : shares[entry]; }
};

}  // namespace sortie
