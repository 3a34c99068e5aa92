// The path of a rover that only reads on the way, at steps that are long against the map. It is a
// chain of straight links with a reading at each joint, bent to leave the least variance.
#pragma once

#include "agents/models/rover/trip.hpp"

namespace sortie {

/// The joints, in metres. It is empty where it does not apply: unless the ground is even and whole,
/// nothing makes the rover wait, and the readings are few. `weights` is by node, or empty.
std::vector<Position> plan_reading_chain(const Trip& trip, const RoverBriefing& briefing,
                                         double most_readings, std::span<const float> weights,
                                         double effort);

}  // namespace sortie
