// Pictures of a map that stay small however large it is, for the store to keep. A picture is a list
// for each row, of every few cells. Scattered sites are drawn on the grid that covers them.
#pragma once

#include "sim/config/value.hpp"
#include "sim/expedition/ground.hpp"
#include "sim/expedition/record.hpp"

namespace sortie {

/// A table of `x` and `y` (the first place and the step of each), `metres` (in a unit of x and of
/// y), `is_image`, and these pictures:
/// - `labels`, with -1 in holes;
/// - `relief`, where there is an elevation: the light on each cell, from 0 to 100;
/// - `closed`, where some ground is: 1 there, and else 0;
/// - `layers`: for the first few that are hidden, a table of `name`, `unit` and `truth`.
Value map_picture(const ExpeditionPlan& plan, Ground& ground);

/// For each of those layers, the map that these readings give, or nothing if there are none.
Value estimate_pictures(const ExpeditionPlan& plan, const Sites& sites,
                        const MapEstimator& estimator, const Totals& totals);

}  // namespace sortie
