// The to-and-fro tour that covers a part of the map best in the time that there is.
#pragma once

#include "agents/models/rover/gap_cost.hpp"
#include "agents/models/rover/trip.hpp"

namespace sortie {

/// It tries lines along either side, in several numbers and lengths and with stops in several
/// patterns. Each stop is moved off closed ground, or off slow ground too. The tour may be empty.
/// It fits at the true driving times from `start`, which also correct the trip.
Tour fitted_serpentine(Trip& trip, const GapCost& gaps, const RoverBriefing& briefing,
                       Position start);

}  // namespace sortie
