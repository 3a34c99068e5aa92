// Runs one expedition: every rover under a fresh policy of one type.
#pragma once

#include <variant>

#include "sim/expedition/ground.hpp"
#include "sim/expedition/log.hpp"
#include "sim/expedition/real_readings.hpp"
#include "sim/kernel/engine.hpp"
#include "sim/transect/policy.hpp"

namespace sortie {

/// A transect policy follows the plan's routes, and a rover policy chooses its own way.
using FleetPolicy = std::variant<std::shared_ptr<const PolicyMaker<TransectPolicy>>,
                                 std::shared_ptr<const PolicyMaker<RoverPolicy>>>;

inline bool chooses_its_way(const FleetPolicy& policy) {
  return std::holds_alternative<std::shared_ptr<const PolicyMaker<RoverPolicy>>>(policy);
}

struct Expedition {
  const ExpeditionPlan& plan;
  Ground& ground;  ///< Of the trial.
  const FleetPolicy& policy;
  Purpose purpose;  ///< Of the policy's random streams, of which each rover has its own.
  Engine& engine;
  /// May be null. One without a limit gets every event; one with a limit, an "overview" of each
  /// rover instead.
  Trace* trace;
  RealReadings* real = nullptr;
};

/// The log fills as the mission goes.
void run_expedition(const Expedition& expedition, ExpeditionLog& log);

}  // namespace sortie
