// Joins an expedition's scenario tables into its plan, and refuses whatever could not be simulated.
#pragma once

#include "scenarios/loading/settings.hpp"
#include "sim/expedition/plan.hpp"

namespace sortie {

ExpeditionPlan read_expedition_plan(Settings& settings);

/// Fails if rovers that follow the plan's routes could pass the limits of a mission.
void check_route_size(const ExpeditionPlan& plan, const Section& time_budget);

}  // namespace sortie
