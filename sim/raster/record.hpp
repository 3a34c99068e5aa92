// What a raster scan leaves behind for the metrics.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "sim/raster/measurements.hpp"

namespace sortie {

struct Pick {
  std::size_t point;
  Ticks time;  ///< When its long dwell ended, from the start of the scan.
  std::size_t points_scanned;
  bool forced;
};

/// Reconstruction errors by sorted sampled points, while the raster and its readings stay the same.
using KnownErrors = std::map<std::vector<std::size_t>, double>;

/// Why no verdict rests on the reconstruction error of some rasters.
constexpr const char* one_channel_caveat =
    "With one channel, any sample explains every point, so the reconstruction error ranks nothing.";

struct RasterRecord {
  static constexpr const char* family = "raster";

  const Measurements* measurements = nullptr;
  std::vector<Pick> picks = {};
  std::vector<double> reading_values = {};
  Ticks time_used{0};
  std::size_t points_scanned = 0;
  KnownErrors* known_errors = nullptr;  ///< Optional; it only saves time.

  const Raster& raster() const { return measurements->raster(); }
  /// One for each pick.
  Spectra readings() const { return {reading_values, raster().channels.size()}; }

  /// The record as it stood after that many samples, or at the end if it never had so many.
  RasterRecord after(std::size_t samples) const {
    RasterRecord earlier = *this;
    if (samples > picks.size()) return earlier;
    earlier.picks.resize(samples);
    earlier.reading_values.resize(samples * raster().channels.size());
    earlier.time_used = samples == 0 ? Ticks(0) : earlier.picks.back().time;
    earlier.points_scanned = samples == 0 ? 0 : earlier.picks.back().points_scanned;
    return earlier;
  }
};

}  // namespace sortie
