// Runs one expedition: every rover under a fresh policy of one type.
#pragma once

#include "sim/expedition/log.hpp"
#include "sim/expedition/route.hpp"
#include "sim/kernel/engine.hpp"
#include "sim/transect/policy.hpp"

namespace sortie {

struct Expedition {
  const ExpeditionPlan& plan;
  Trial trial;
  const Terrain& terrain;  ///< As drawn for the trial.
  const PolicyMaker<TransectPolicy>& policy;
  Purpose purpose;  ///< Of the policy's random streams, of which each rover has its own.
  Engine& engine;
  /// May be null. One without a limit gets every event; one with a limit, an "overview" of each
  /// rover instead.
  Trace* trace;
};

TransectBriefing brief_rover(const ExpeditionPlan& plan, Route::Heading heading,
                             RandomStream random);

ExpeditionLog run_expedition(const Expedition& expedition);

}  // namespace sortie
