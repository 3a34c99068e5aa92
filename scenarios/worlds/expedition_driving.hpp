// Reads how and where rovers drive: their speeds, routes, starts and finish.
#pragma once

#include "scenarios/worlds/expedition_options.hpp"
#include "sim/expedition/ground.hpp"

namespace sortie {

/// `table` is [rovers]. The plan must have its map.
void read_driving(const RoverOptions& rovers, const Section& table, ExpeditionPlan& plan);

/// Fails through `table` if a start or the finish is closed, or the finish cannot be reached.
void check_starts(const ExpeditionPlan& plan, Ground& ground, const Section& table);

}  // namespace sortie
