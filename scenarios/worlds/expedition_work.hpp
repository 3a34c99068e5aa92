// Reads what limits a rover's work: its power, the night, slip and faults.
#pragma once

#include "scenarios/loading/settings.hpp"
#include "sim/expedition/plan.hpp"

namespace sortie {

constexpr double most_watts = 1e7;

struct PowerOptions {
  double battery = 0;
  double reserve = 0;
  double generator = 0;
  double solar = 0;
  double idle = 0;
  double drive = 0;
  double radio = 0;

  void declare(Declarations& options);
};

/// The plan must have its instruments. It fails if one of them could never be used.
void read_work_rules(Settings& settings, ExpeditionPlan& plan);

/// Fails if a step from cell to cell could never be taken.
void check_steps_fit(Settings& settings, const ExpeditionPlan& plan);

}  // namespace sortie
