// An expedition as its scenario lays it down, checked and in ticks.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "sim/expedition/raster_stop.hpp"
#include "sim/expedition/survey_route.hpp"
#include "sim/expedition/terrain.hpp"
#include "sim/kernel/windows.hpp"

namespace sortie {

/// Who decides whether to sample.
enum class OperatingMode {
  onboard,  ///< Each rover, from its own samples.
  shared,   ///< Each rover, also from the samples of others that Earth has sent back up.
  ground,   ///< The team on Earth, from all that has reached it.
};

struct RelayPlan {
  double bandwidth = 1;  ///< Bytes per second, shared equally by the rovers that are sending.
  Ticks light_time{0};
  Windows passes;
};

struct ExpeditionPlan {
  std::shared_ptr<const TerrainEnvironment> map;
  Ticks deadline{0};
  std::vector<Ticks> checkpoints;  ///< Ascending.
  double hoeffding_delta = 0.05;

  /// The waypoints of each rover; none for one that roams at random.
  std::vector<std::vector<MapCell>> routes;
  std::optional<SurveyPattern> survey;  ///< If that is what they follow.
  bool repeats_routes = false;
  /// The time to cross a cell, by class and then by heading. The last entry is for holes.
  std::vector<std::array<Ticks, 3>> crossing_times;

  OperatingMode mode = OperatingMode::onboard;
  Ticks decision_time{0};  ///< On a rover's processor.
  Ticks planning_delay{0};
  std::int64_t request_bytes = 0;

  Ticks sample_cost{0};
  std::int64_t sample_budget = unlimited_samples;  ///< Of each rover.
  std::int64_t sample_bytes = 0;
  std::optional<std::int64_t> storage_bytes;
  bool drops_when_full = false;

  std::optional<RelayPlan> relay;  ///< Without one, data reach Earth at once.
  std::optional<RasterStops> stops;

  std::size_t rovers() const { return routes.size(); }
  Ticks light_time() const { return relay ? relay->light_time : Ticks(0); }
  const std::array<Ticks, 3>& crossing(std::uint32_t label) const {
    return crossing_times[std::min<std::size_t>(label, crossing_times.size() - 1)];
  }
};

}  // namespace sortie
