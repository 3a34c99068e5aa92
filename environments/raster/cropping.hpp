// Smaller rasters made from a larger: cropped, binned, or a random window. Each needs positions,
// and throws an InputError if it would leave no point.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/numerics/lattice.hpp"
#include "sim/raster/raster.hpp"

namespace sortie {

/// The points from `low` to `high`, both included.
Raster crop(const Raster& raster, Position low, Position high);

/// Sums blocks of `size` by `size` points into one at their centre, row by row. Blocks that lack a
/// point are left out. A sum took as long as all its points, so `file_dwell` grows with it.
Raster bin(const Raster& raster, std::size_t size);

/// Draws windows of one size. Places that hold under half as many points as the fullest, such as a
/// mosaic's padded corners, are never drawn.
class RandomWindows {
 public:
  /// `size` is in the units of the positions. The raster must outlive this.
  RandomWindows(const Raster& raster, Position size);

  /// The points keep their order. It costs only as much as the window holds.
  Raster draw(Trial trial) const;

  std::size_t places() const { return corners_.size(); }
  std::size_t fewest_points() const { return fewest_points_; }
  std::size_t most_points() const { return most_points_; }

 private:
  void sort_points_by_node();
  void find_corners();

  const Raster& raster_;
  Lattice lattice_;
  std::size_t columns_;  ///< The window's size, in nodes.
  std::size_t rows_;
  std::vector<std::uint32_t> points_;  ///< By node, row by row.
  std::vector<std::uint32_t> starts_;  ///< Where each node's points start in `points_`.
  std::vector<std::size_t> corners_;   ///< The first node of each window that may be drawn.
  std::size_t fewest_points_ = 0;
  std::size_t most_points_ = 0;
};

}  // namespace sortie
