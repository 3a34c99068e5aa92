// What `check` says of an expedition's rovers, instruments, relay and raster stops.
#pragma once

#include <string>
#include <vector>

#include "sim/expedition/ground.hpp"

namespace sortie {

/// A line each. `ground` is that of trial 0.
std::vector<std::string> describe_expedition(const ExpeditionPlan& plan, Ground& ground,
                                             bool has_followers);

}  // namespace sortie
