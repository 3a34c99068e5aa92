// Reads a rover's instruments, and settles which layers they are there to map.
#pragma once

#include "scenarios/loading/settings.hpp"
#include "sim/expedition/plan.hpp"

namespace sortie {

/// The plan must have its map.
void read_instruments(Settings& settings, ExpeditionPlan& plan);

}  // namespace sortie
