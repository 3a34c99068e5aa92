// What the rovers of one expedition did, as they wrote it down. Records and traces are made from
// it.
#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "sim/expedition/plan.hpp"
#include "sim/expedition/policy.hpp"

namespace sortie {

/// A rover does one of these at a time. Its radio works beside them.
enum class Activity : std::uint8_t {
  drive,
  compute,
  sample,
  raster,
  ground_wait,
  storage_wait,
  idle,
  charge_wait,
  night_wait,
  repair
};
constexpr std::array activity_names{"drive",       "compute",      "sample", "raster",
                                    "ground_wait", "storage_wait", "idle",   "charge_wait",
                                    "night_wait",  "repair"};

struct TimeUse {
  std::array<Ticks, activity_names.size()> times{};
  Ticks clock{0};
  std::int64_t encounters = 0;
  double metres = 0;

  Ticks& operator[](Activity activity) { return times[static_cast<std::size_t>(activity)]; }
  Ticks operator[](Activity activity) const { return times[static_cast<std::size_t>(activity)]; }
};

/// Data for Earth.
struct Product {
  enum Kind : std::uint8_t { sample, raster, request };
  static constexpr std::array kind_names{"sample", "raster", "request"};

  Kind kind;
  std::uint32_t site;
  std::int64_t bytes;
  Ticks made;
  /// The fleet's number for the site and instrument. Those that read the outcome count as one.
  std::uint32_t spot = 0;
  std::uint32_t first_value = 0;  ///< In the rover's log.
  std::uint16_t label = 0;
  std::uint16_t rock = 0;  ///< If the instrument is for rocks.
  std::uint8_t instrument = 0;
  bool has_outcome = false;
  bool success = false;
  bool is_dropped = false;
  Ticks sent = never;  ///< When its last byte left the rover.
};

inline std::optional<std::uint32_t> class_id_of(std::uint32_t label) {
  return label == Terrain::unmapped ? std::nullopt : std::optional(label);
}

/// In joules.
struct PowerUse {
  double used = 0;
  double lowest = 0;
};

struct RoverLog {
  TimeUse time_use;
  std::vector<TimeUse> at_checkpoints;  ///< Of those that passed while the rover was at work.
  std::vector<Product> products;        ///< In the order made.
  /// One for each reading of a sample but its outcome, or NaN. A rock's kind follows its chance of
  /// being right, and values that were read at the rover's exact position follow its x and y.
  std::vector<double> values;
  std::vector<StopResult> stops;      ///< One for each raster product.
  std::vector<std::uint32_t> queued;  ///< The products that were not dropped, by piece on the link.
  std::vector<Ticks> alarms;
  Ticks region_change = never;  ///< When it first met a site in another region than its first.
  Ticks finished = never;       ///< When it ended its mission at the finish,
  Ticks last_step{0};           ///< and when the step that took it there began.
  Ticks lost = never;
  PowerUse power_use;
  std::vector<PowerUse> power_at_checkpoints;  ///< Of those that passed while it drew power.
};

struct CollectedRock {
  std::uint32_t rock;
  std::uint32_t rover;
  Interval time;
};

struct ExpeditionLog {
  std::vector<RoverLog> rovers;
  std::vector<CollectedRock> collected = {};  ///< In the order in which they were.
  std::size_t spots = 0;

  /// Visits each reading of one of a rover's samples.
  template <class Visit>
  void each_reading(const ExpeditionPlan& plan, std::size_t rover, const Product& sample,
                    const Visit& visit) const {
    Reading reading{rover,
                    sample.made,
                    sample.site,
                    sample.instrument,
                    Reading::outcome,
                    sample.success ? 1.0 : 0,
                    class_id_of(sample.label)};
    std::size_t next = sample.first_value;
    const auto visit_next = [&](std::size_t layer) {
      reading.layer = layer;
      reading.value = rovers[rover].values[next++];
      if (!std::isnan(reading.value)) visit(reading);
    };
    const Instrument& instrument = plan.instruments[sample.instrument];
    if (plan.reads_exactly(instrument)) {
      reading.exact_position = {rovers[rover].values[next], rovers[rover].values[next + 1]};
      next += 2;
    }
    if (sample.has_outcome) visit(reading);
    for (const std::size_t layer : instrument.layers) visit_next(layer);
    if (instrument.is_for_rocks()) reading.rock = sample.rock;
    if (instrument.reads_rocks) {
      reading.chance_right = rovers[rover].values[next++];
      visit_next(Reading::rock_kind);
    }
    if (instrument.collects) visit_next(Reading::collected);
  }
};

}  // namespace sortie
