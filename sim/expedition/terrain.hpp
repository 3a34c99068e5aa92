// A map of classes that rovers drive over. Each cell is one site, whose outcome is the same whoever
// samples it, and whenever.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/environment.hpp"
#include "sim/random.hpp"

namespace sortie {

constexpr std::size_t most_map_cells = 25'000'000;
constexpr std::size_t most_map_classes = 1000;

struct MapCell {
  std::int32_t column = 0;
  std::int32_t row = 0;

  bool operator==(const MapCell&) const = default;
};

/// How cells lie in the coordinates that the user writes, and on the ground.
struct MapGrid {
  struct Axis {
    std::int32_t cells = 1;
    double origin = 0;  ///< The centre of the first cell.
    double step = 1;
    double metres = 1;  ///< Of one step.

    double place(std::int32_t cell) const { return origin + step * cell; }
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
};

/// A rectangle of cells that have success rates of their own.
struct MapRegion {
  MapCell first;
  MapCell last;

  bool holds(MapCell cell) const {
    return cell.column >= first.column && cell.column <= last.column && cell.row >= first.row &&
           cell.row <= last.row;
  }
};

/// The success rates that rovers are there to learn: each class's, in each region where it lies.
struct MapRates {
  std::vector<double> rates;
  std::vector<double> shares;  ///< Of the map's cells, in each rate's region.
  /// The place in `rates`, at `region_of` × classes + label. Only a cell's own is valid.
  std::vector<std::uint32_t> places;
};

/// The ground of one trial.
class Terrain {
 public:
  /// The label of a hole in the map. Rovers cross it, and find no site there.
  static constexpr std::uint32_t unmapped = most_map_classes;

  virtual ~Terrain() = default;

  /// An index into the environment's `classes`, or `unmapped`.
  virtual std::uint32_t label(MapCell cell) const = 0;
  /// Requires a mapped cell.
  virtual bool outcome(MapCell cell) const = 0;
};

class TerrainEnvironment : public Environment {
 public:
  static constexpr const char* family = "expedition";

  /// The first and last mapped cells of a row.
  struct Line {
    MapCell first;
    MapCell last;
  };

  /// The environment must outlive the result. Every trial has the same holes.
  virtual std::unique_ptr<Terrain> draw(Trial trial) const = 0;

  virtual bool is_mapped(MapCell cell) const = 0;

  /// The last of the regions that holds the cell, counted from 1; or 0.
  std::size_t region_of(MapCell cell) const {
    std::size_t number = regions.size();
    while (number > 0 && !regions[number - 1].holds(cell)) --number;
    return number;
  }

  /// The place in `truth.rates` of the rate that a sample of this cell tells of.
  std::uint32_t rate_of(MapCell cell, std::uint32_t label) const {
    return truth.places[region_of(cell) * classes.size() + label];
  }

  MapGrid grid;
  MapRates truth;
  std::vector<MapRegion> regions;
  std::vector<std::string> classes;
  std::vector<Line> lines;  ///< Of the rows that have a mapped cell, in order.
  /// Every trial has the same classes and outcomes, so a verdict holds for this map only.
  bool is_recorded = false;
};

}  // namespace sortie
