// The rows and columns that a raster's positions lie on.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "sim/position.hpp"

namespace sortie {

struct Lattice {
  struct Axis {
    double origin = 0;
    double step = 1;
    std::size_t nodes = 1;

    std::size_t nearest(double place) const { return std::lround((place - origin) / step); }
  };

  Axis x;
  Axis y;

  /// The coarsest lattice with every position on a node; nothing if they are irregular.
  static std::optional<Lattice> fit(std::span<const Position> positions);
  /// A lattice of `nodes` by `nodes` that spans the positions, wherever they lie.
  static Lattice cover(std::span<const Position> positions, std::size_t nodes);
};

}  // namespace sortie
