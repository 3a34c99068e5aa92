// Joins an expedition's scenario tables into its plan, and refuses whatever could not be simulated.
#pragma once

#include "scenarios/loading/settings.hpp"
#include "sim/expedition/plan.hpp"

namespace sortie {

ExpeditionPlan read_expedition_plan(Settings& settings);

}  // namespace sortie
