// Which of a raster's points touch one another, and so belong to one grain.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/position.hpp"

namespace sortie {

/// For each point, the number of its grain from 1; or 0 if it is no `member`. On a grid, members
/// touch by a side or a corner. Scattered ones touch within 1.5 times the usual distance between
/// neighbours, and with no positions, where one follows the other in the scan.
std::vector<std::uint32_t> number_grains(const std::vector<bool>& is_member,
                                         std::span<const Position> positions);

}  // namespace sortie
