// Where a map's sites lie: in the cells of a grid, or scattered. Positions are in the coordinates
// that the user writes, unless they are said to be in metres.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/config/section.hpp"
#include "sim/position.hpp"

namespace sortie {

constexpr std::size_t most_map_cells = 25'000'000;

struct MapCell {
  std::int32_t column = 0;
  std::int32_t row = 0;

  bool operator==(const MapCell&) const = default;
};

/// How cells lie in the user's coordinates, and on the ground.
struct MapGrid {
  struct Axis {
    std::int32_t cells = 1;
    double origin = 0;  ///< The centre of the first cell.
    double step = 1;
    double metres = 1;  ///< Of one step.

    double place(double cell) const { return origin + step * cell; }
    /// The cell whose centre is nearest, even from outside.
    std::int32_t nearest(double at) const {
      return static_cast<std::int32_t>(std::clamp((at - origin) / step + 0.5, 0.0, cells - 1.0));
    }
    /// The first and last cells whose centres lie in a range. If none does, the first is greater.
    std::pair<std::int32_t, std::int32_t> within(double low, double high) const;
    /// "from 0 to 99"
    std::string extent() const;
  };

  Axis x;
  Axis y;
  bool is_image = false;  ///< Its y is the row, which runs down the page.

  std::size_t cells() const { return static_cast<std::size_t>(x.cells) * y.cells; }
  /// The cell whose centre is nearest; nothing outside the grid.
  std::optional<MapCell> cell_at(double at_x, double at_y) const;
  std::uint32_t index(MapCell cell) const { return cell.row * x.cells + cell.column; }
  Position centre(MapCell cell) const { return {x.place(cell.column), y.place(cell.row)}; }
};

/// Sites are numbered from 0, by rising y and then x. Copies are cheap.
class Sites {
 public:
  Sites() = default;
  explicit Sites(MapGrid cells) : grid(cells) {}
  /// Requires two or more, distinct and in the order of sites. Their coordinates are metres.
  explicit Sites(std::vector<Position> scattered);

  bool is_scattered() const { return scattered_ != nullptr; }
  std::size_t size() const { return scattered_ ? scattered_->size() : grid.cells(); }

  Position position(std::uint32_t site) const {
    return scattered_ ? (*scattered_)[site] : grid.centre(cell(site));
  }
  MapCell cell(std::uint32_t site) const {
    if (scattered_) return {grid.x.nearest(position(site).x), grid.y.nearest(position(site).y)};
    const auto index = static_cast<std::int32_t>(site);
    return {index % grid.x.cells, index / grid.x.cells};
  }

  /// Whether a rover may be there: in a cell, or within a map's side of scattered sites.
  bool holds(Position at) const;
  std::uint32_t nearest(Position at) const;

  /// From the centre of the first cell.
  Position in_metres(Position at) const {
    return {(at.x - grid.x.origin) * (grid.x.metres / grid.x.step),
            (at.y - grid.y.origin) * (grid.y.metres / grid.y.step)};
  }
  Position in_metres(std::uint32_t site) const {
    if (scattered_) return in_metres(position(site));
    return {cell(site).column * grid.x.metres, cell(site).row * grid.y.metres};
  }
  Position from_metres(Position at) const {
    return {grid.x.place(at.x / grid.x.metres), grid.y.place(at.y / grid.y.metres)};
  }
  double metres_between(Position a, Position b) const {
    return distance(in_metres(a), in_metres(b));
  }
  /// In metres.
  double longer_side() const {
    return std::max(grid.x.cells * grid.x.metres, grid.y.cells * grid.y.metres);
  }
  /// "x from 0 to 99 and y from 0 to 49"
  std::string extent() const;

  /// Over scattered sites, it just covers them, with about as many cells.
  MapGrid grid;

 private:
  std::shared_ptr<const std::vector<Position>> scattered_;
};

/// Fails unless it is [x, y]. `what` is such as "a start".
Position read_position(const Section& point, std::string_view what);

}  // namespace sortie
