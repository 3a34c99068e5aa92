// How steep each cell of an elevation model is.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/expedition/sites.hpp"

namespace sortie {

/// The rise per metre along x and y, by central differences, and one-sided at an edge. It is NaN
/// where the cell or one of its four neighbours has no elevation.
Position gradient(const MapGrid& grid, std::span<const double> elevation, MapCell cell);

/// By cell, the place of the first of the ascending `limits`, in degrees, that its slope does not
/// exceed. A cell that is steeper, or has no slope, gets their number.
std::vector<std::uint8_t> slope_bands(const MapGrid& grid, std::span<const double> elevation,
                                      std::span<const double> limits);

}  // namespace sortie
