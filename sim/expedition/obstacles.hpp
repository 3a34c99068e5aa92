// Which of a rover's actions can be done at all, whatever the time that is left.
#pragma once

#include <string>

#include "sim/expedition/policy.hpp"

namespace sortie {

/// A measurement of rocks that names none comes back with the nearest.
Action with_rock(Action action, const RoverBriefing& briefing, const RoverView& view);

/// Why the action cannot be done; empty if it can.
std::string obstacle(const Action& action, const RoverBriefing& briefing, const RoverView& view);

}  // namespace sortie
