// A scanned surface, and the environments that supply one.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/environment.hpp"
#include "sim/position.hpp"
#include "sim/random.hpp"
#include "sim/time.hpp"

namespace sortie {

/// One point's counts, by channel.
using Spectrum = std::span<const double>;

/// A view of many spectra, stored one after another.
struct Spectra {
  std::span<const double> values;
  std::size_t channels = 1;

  std::size_t size() const { return values.size() / channels; }
  Spectrum operator[](std::size_t point) const {
    return values.subspan(point * channels, channels);
  }
};

/// At least one point and one channel. Counts are finite and not negative.
struct Raster {
  std::vector<std::string> channels;
  std::vector<double> counts;       ///< Point after point, in scan order.
  std::vector<Position> positions;  ///< One per point, or none.
  std::string position_unit = {};   ///< Such as "mm"; empty if unknown. With "pixel", y runs down.
  /// How long the counts took. Without it they stand for a long dwell, however long.
  std::optional<Ticks> file_dwell = {};
  std::vector<double> ids = {};  ///< The file's own number for each point, such as a PMC; or none.

  std::size_t points() const { return counts.size() / channels.size(); }
  Spectra spectra() const { return {counts, channels.size()}; }
};

class RasterEnvironment : public Environment {
 public:
  static constexpr const char* family = "raster";

  /// The trial's raster. Every trial has the same channels and `file_dwell`.
  virtual std::shared_ptr<const Raster> draw(Trial trial) const = 0;

  /// The most points that any trial has.
  virtual std::size_t most_points() const = 0;

  /// Whether every trial gets the same raster, so that a verdict holds for that one only.
  virtual bool is_fixed() const = 0;
};

}  // namespace sortie
