// A scenario cut down to one policy at one sweep point.
#pragma once

#include <string>

#include "scenarios/loading/scenario.hpp"

namespace sortie {

/// An axis that is not yet pinned takes its first value.
Scenario one_mission(Scenario scenario, const std::string& policy);

/// The same, for a mission that a caller drives. It runs on Sortie's own engine, and the policy may
/// also be a type that the scenario does not list.
Scenario one_stepped_mission(const Scenario& scenario, const std::string& policy);

}  // namespace sortie
