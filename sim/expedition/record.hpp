// What an expedition had achieved at one moment: on the ground, and as seen from Earth.
#pragma once

#include "sim/expedition/ground.hpp"
#include "sim/expedition/log.hpp"
#include "sim/expedition/map_estimator.hpp"
#include "sim/transect/record.hpp"

namespace sortie {

/// A spot counts once, however often it was sampled or scanned. Estimates are (y + 1) / (n + 2)
/// over the samples of all rovers, region by region.
struct Totals {
  TransectRecord samples;
  std::vector<StopResult> stops;
  std::int64_t bytes = 0;
  std::int64_t successes = 0;
  std::vector<std::vector<LayerReading>> readings;  ///< By layer, with repeats.
  std::vector<MapError> map_errors;                 ///< Of each hidden layer.
};

struct ExpeditionRecord {
  static constexpr const char* family = "expedition";

  // What it was made from.
  const ExpeditionPlan* plan = nullptr;
  const Ground* ground = nullptr;
  const ExpeditionLog* log = nullptr;

  Totals collected;
  Totals delivered;
  std::int64_t duplicate_samples = 0;
  std::int64_t stored_bytes = 0;  ///< Aboard, or on the way to Earth.
  std::int64_t dropped_bytes = 0;
  double delivery_delay = missing;  ///< The mean seconds from a sample's end to its arrival.
  double science_value = 0;
  std::int64_t rocks_collected = 0;
  std::int64_t rovers_lost = 0;
  double energy_used = missing;    ///< In watt-hours, summed over rovers.
  double lowest_charge = missing;  ///< In watt-hours, of any rover.
  TimeUse time_use;                ///< Summed over rovers, but for the clock, which is the latest.
};

/// What each of the log's collected rocks had earned by that time.
std::vector<double> rock_values(const ExpeditionPlan& plan, const Ground& ground,
                                const ExpeditionLog& log, Ticks time);

/// The record at one of the plan's checkpoints, or with an index past them, at the deadline. The
/// ground must stay in its trial for as long as it is used.
ExpeditionRecord make_record(const ExpeditionPlan& plan, const Ground& ground,
                             MapEstimator& estimator, const ExpeditionLog& log,
                             std::size_t checkpoint);

}  // namespace sortie
