#include "sim/expedition/terrain.hpp"

namespace sortie {

void TerrainEnvironment::find_lines() {
  const MapGrid& grid = sites.grid;
  const auto is_hole = [&](MapCell cell) {
    return !sites.is_scattered() && !is_mapped(grid.index(cell));
  };
  for (std::int32_t row = 0; row < grid.y.cells; ++row) {
    Line line{{0, row}, {grid.x.cells - 1, row}};
    while (line.first.column <= line.last.column && is_hole(line.first)) ++line.first.column;
    if (line.first.column > line.last.column) continue;
    while (is_hole(line.last)) --line.last.column;
    lines.push_back(line);
  }
}

}  // namespace sortie
