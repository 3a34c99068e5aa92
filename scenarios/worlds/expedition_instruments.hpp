// Reads a rover's instruments, and settles which layers they are there to map.
#pragma once

#include <optional>

#include "scenarios/loading/settings.hpp"
#include "sim/expedition/plan.hpp"

namespace sortie {

struct InstrumentOptions {
  Value reads;
  bool collects = false;
  std::optional<RandomDuration> cost;
  std::optional<std::int64_t> bytes;
  std::optional<std::int64_t> uses;
  double noise = 0;
  std::optional<double> every;
  double power = 0;
  int priority = 0;
  bool needs_daylight = false;
  double accuracy = 1;
  std::optional<double> half_distance;
  std::optional<double> range;

  void declare(Declarations& options);
};

/// The plan must have its map and rocks.
void read_instruments(Settings& settings, ExpeditionPlan& plan);

}  // namespace sortie
