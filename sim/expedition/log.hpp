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
  idle
};
constexpr std::array activity_names{"drive",       "compute",      "sample", "raster",
                                    "ground_wait", "storage_wait", "idle"};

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
  std::uint8_t instrument = 0;
  bool has_outcome = false;
  bool success = false;
  bool is_dropped = false;
  Ticks sent = never;  ///< When its last byte left the rover.
};

inline std::optional<std::uint32_t> class_id_of(std::uint32_t label) {
  return label == Terrain::unmapped ? std::nullopt : std::optional(label);
}

struct RoverLog {
  TimeUse time_use;
  std::vector<TimeUse> at_checkpoints;  ///< Of those that passed while the rover was at work.
  std::vector<Product> products;        ///< In the order made, which is also the order sent.
  std::vector<double> values;     ///< One for each layer that a sample's instrument reads, or NaN.
  std::vector<StopResult> stops;  ///< One for each raster product.
  std::vector<std::uint32_t> queued;  ///< The products that were not dropped, by piece on the link.
  std::vector<Ticks> alarms;
  Ticks region_change = never;  ///< When it first met a site in another region than its first.
  Ticks finished = never;       ///< When it ended its mission at the finish.
};

struct ExpeditionLog {
  std::vector<RoverLog> rovers;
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
    if (sample.has_outcome) visit(reading);
    std::size_t next = sample.first_value;
    for (const std::size_t layer : plan.instruments[sample.instrument].layers) {
      reading.layer = layer;
      reading.value = rovers[rover].values[next++];
      if (!std::isnan(reading.value)) visit(reading);
    }
  }
};

}  // namespace sortie
