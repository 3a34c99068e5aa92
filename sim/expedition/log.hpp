// What the rovers of one expedition did, as they wrote it down. Records and traces are made from
// it.
#pragma once

#include <array>
#include <vector>

#include "sim/expedition/plan.hpp"

namespace sortie {

/// A rover does one of these at a time. Its radio works beside them.
enum class Activity : std::uint8_t { drive, compute, sample, raster, ground_wait, storage_wait };
constexpr std::array activity_names{"drive",  "compute",     "sample",
                                    "raster", "ground_wait", "storage_wait"};

struct TimeUse {
  std::array<Ticks, activity_names.size()> times{};
  Ticks clock{0};
  std::int64_t encounters = 0;

  Ticks& operator[](Activity activity) { return times[static_cast<std::size_t>(activity)]; }
  Ticks operator[](Activity activity) const { return times[static_cast<std::size_t>(activity)]; }
};

/// Data for Earth.
struct Product {
  enum Kind : std::uint8_t { sample, raster, request };
  static constexpr std::array kind_names{"sample", "raster", "request"};

  Kind kind;
  MapCell cell;
  std::int64_t bytes;
  Ticks made;
  std::uint32_t spot = 0;  ///< The fleet's number for a sampled cell.
  std::uint32_t label = 0;
  bool success = false;
  bool is_dropped = false;
  Ticks sent = never;  ///< When its last byte left the rover.
};

struct RoverLog {
  TimeUse time_use;
  std::vector<TimeUse> at_checkpoints;  ///< Of those that passed while the rover was at work.
  std::vector<Product> products;        ///< In the order made, which is also the order sent.
  std::vector<StopResult> stops;        ///< One for each raster product.
  std::vector<std::uint32_t> queued;  ///< The products that were not dropped, by piece on the link.
  std::vector<Ticks> alarms;
  Ticks region_change = never;  ///< When it first met a site in another region than its first.
};

struct ExpeditionLog {
  std::vector<RoverLog> rovers;
  std::size_t spots = 0;
};

}  // namespace sortie
