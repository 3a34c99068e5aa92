// An expedition's maps, all of trial 0: routes and samples on the ground, and for each hidden layer
// the truth beside what Earth made of it.
#pragma once

#include "analysis/report/figures/figures.hpp"

namespace sortie {

/// Those of one kind, from a policy's mission.
Value::List stored_events(const Findings& findings, std::size_t policy, const char* kind);

void add_map_figures(const Findings& findings, const Value& preview, Gallery& gallery);

}  // namespace sortie
