// Improves a tour by simulated annealing. It moves, adds, drops and reorders stops, and weighs the
// gaps that they leave against the time that they take, at a price that keeps it to its budget.
#pragma once

#include "agents/models/rover/gap_cost.hpp"
#include "agents/models/rover/trip.hpp"

namespace sortie {

struct Annealing {
  /// At first, against one stop's share of the cost. About 0.1 forgets the tour that it is given.
  double temperature;
  double moves_per_stop;
};

/// The result fits the trip. `gaps` has the readings so far, and not the tour's. Its random draws
/// are the same at every call.
Tour anneal(Tour tour, const Trip& trip, GapCost gaps, Annealing annealing);

}  // namespace sortie
