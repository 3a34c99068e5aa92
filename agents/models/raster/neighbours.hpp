// The points that lie nearest each point of a raster.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "sim/position.hpp"

namespace sortie {

class Neighbours {
 public:
  enum class Among { all_points, earlier_points };

  /// The positions must outlive it. Without any, distance is measured along the scan.
  Neighbours(std::span<const Position> positions, std::size_t points, std::size_t count,
             Among among);
  Neighbours(const Neighbours&) = delete;
  Neighbours& operator=(const Neighbours&) = delete;
  ~Neighbours();

  /// Up to `count` other points. The result lasts until the next call.
  std::span<const std::size_t> of(std::size_t point);

 private:
  struct Tree;

  /// From a point to a neighbour: along the scan, wrapping round if backwards, and on the surface.
  struct Step {
    std::size_t points;
    Position offset;
  };

  std::size_t known(std::size_t point) const {
    return among_ == Among::all_points ? points_ : point;
  }
  std::span<const std::size_t> search(std::size_t point);
  void find_pattern();
  bool follow_pattern(std::size_t point);

  std::span<const Position> positions_;
  std::size_t points_;
  Among among_;
  std::unique_ptr<Tree> tree_;
  std::vector<std::size_t> found_;
  std::vector<double> distances_;
  std::vector<Step> pattern_;
};

}  // namespace sortie
