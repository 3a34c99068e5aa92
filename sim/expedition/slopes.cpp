#include "sim/expedition/slopes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sortie {

Position gradient(const MapGrid& grid, std::span<const double> elevation, MapCell cell) {
  const double* here = &elevation[grid.index(cell)];
  const auto rise = [&](const MapGrid::Axis& axis, std::int32_t at, std::int32_t stride) {
    const std::int32_t before = at > 0 ? 1 : 0;
    const std::int32_t after = at + 1 < axis.cells ? 1 : 0;
    return (here[after * stride] - here[-before * stride] + 0 * *here) /
           (std::max(before + after, 1) * axis.metres);
  };
  return {rise(grid.x, cell.column, 1), rise(grid.y, cell.row, grid.x.cells)};
}

std::vector<std::uint8_t> slope_bands(const MapGrid& grid, std::span<const double> elevation,
                                      std::span<const double> limits) {
  // Comparing squared gradients saves an arctangent a cell. The slack keeps 1 in 1 within 45°.
  std::vector<double> squares;
  for (const double degrees : limits) {
    squares.push_back(std::pow(std::tan(degrees * std::numbers::pi / 180), 2) * (1 + 1e-14));
  }
  std::vector<std::uint8_t> bands(grid.cells());
  for (std::int32_t row = 0; row < grid.y.cells; ++row) {
    for (std::int32_t column = 0; column < grid.x.cells; ++column) {
      const double square = squared_distance(gradient(grid, elevation, {column, row}), {});
      bands[grid.index({column, row})] =
          std::ranges::count_if(squares, [&](double most) { return !(square <= most); });
    }
  }
  return bands;
}

}  // namespace sortie
