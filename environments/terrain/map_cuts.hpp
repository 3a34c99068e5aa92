// Smaller maps made from a larger: cropped, binned, or a random window. Each throws an InputError
// if it would leave fewer than two sites.
#pragma once

#include "environments/terrain/map_files.hpp"

namespace sortie {

/// The sites in `area`, with its edges.
MapFiles crop(const MapFiles& map, const Rectangle& area);

/// A block of `size` by `size` cells becomes one, with their mean values and the class and outcome
/// of the middle one. A block that lacks a value has none.
MapFiles bin(const MapFiles& map, std::int32_t size);

/// Draws windows of one size. Places that hold under half as many complete sites as the fullest are
/// never drawn.
class MapWindows {
 public:
  /// `size` is in the map's coordinates.
  MapWindows(MapFiles map, Position size);

  MapFiles draw(Trial trial) const;

  /// Of any window, with its first cell at (0, 0).
  const MapGrid& grid() const { return grid_; }
  std::size_t places() const { return corners_.size(); }
  bool has_gaps() const { return has_gaps_; }

 private:
  MapFiles map_;
  MapGrid grid_;
  std::vector<std::uint32_t> corners_;
  bool has_gaps_ = false;
};

}  // namespace sortie
