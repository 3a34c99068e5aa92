// What an expedition had achieved at one moment: on the ground, and as seen from Earth.
#pragma once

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

  Totals collected;
  Totals delivered;
  std::int64_t duplicate_samples = 0;
  std::int64_t stored_bytes = 0;  ///< Aboard, or on the way to Earth.
  std::int64_t dropped_bytes = 0;
  double delivery_delay = missing;  ///< The mean seconds from a sample's end to its arrival.
  double science_value = 0;
  TimeUse time_use;  ///< Summed over rovers, but for the clock, which is the latest.
};

/// The record at one of the plan's checkpoints, or with an index past them, at the deadline. The
/// terrain must outlive it.
ExpeditionRecord make_record(const ExpeditionPlan& plan, const Terrain& terrain,
                             MapEstimator& estimator, const ExpeditionLog& log,
                             std::size_t checkpoint);

}  // namespace sortie
