// Where a field is rough, and so needs its readings closer together. Each result has a weight for
// each node, and is empty where there is no evidence.
#pragma once

#include <span>
#include <vector>

#include "agents/models/rover/planning_grid.hpp"

namespace sortie {

/// By how much detail the known layers have that is finer than the stops' spacing.
std::vector<float> roughness_of_known_layers(const PlanningGrid& grid, const KnownMap& map);

/// By how badly the readings near each node predict each other.
std::vector<float> roughness_of_readings(const PlanningGrid& grid, const Sites& sites,
                                         std::span<const Reading> readings);

}  // namespace sortie
