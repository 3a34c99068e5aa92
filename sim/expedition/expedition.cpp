#include "sim/expedition/expedition.hpp"

#include "sim/expedition/overview.hpp"
#include "sim/expedition/relay_trace.hpp"
#include "sim/expedition/rover.hpp"

namespace sortie {
namespace {

/// Each rover has an overview, or none has.
void run_fleet(const Expedition& expedition, Fleet& fleet, std::span<RoverOverview> overviews) {
  std::vector<Engine::Actor> actors;
  actors.reserve(fleet.plan.rovers());
  for (std::uint32_t index = 0; index < fleet.plan.rovers(); ++index) {
    actors.emplace_back([&, index] {
      Rover rover(fleet, index, overviews.empty() ? nullptr : &overviews[index]);
      const TransectBriefing briefing = brief_rover(
          fleet.plan, rover.heading(), RandomStream(fleet.trial, expedition.purpose, index));
      run_stream_mission(rover, *expedition.policy.make(briefing));
    });
  }
  fleet.engine.run(actors);
}

}  // namespace

TransectBriefing brief_rover(const ExpeditionPlan& plan, Route::Heading heading,
                             RandomStream random) {
  return {plan.crossing(Terrain::unmapped)[heading] + plan.decision_time, plan.sample_cost, random};
}

ExpeditionLog run_expedition(const Expedition& expedition) {
  const ExpeditionPlan& plan = expedition.plan;
  ExpeditionLog log{std::vector<RoverLog>(plan.rovers())};
  Fleet fleet{plan, expedition.trial, expedition.terrain, expedition.engine, log};
  if (plan.relay) fleet.relay.emplace(plan, expedition.engine, log);

  std::optional<RelayTrace> relay_trace;
  std::vector<RoverOverview> overviews;
  if (Tracer(expedition.trace).wants_all()) {
    if (fleet.relay) relay_trace.emplace(plan, log, fleet.relay->link(), *expedition.trace);
    fleet.trace = relay_trace ? &relay_trace->trace() : expedition.trace;
  } else if (expedition.trace != nullptr) {
    overviews.resize(plan.rovers(), RoverOverview(plan));
  }

  run_fleet(expedition, fleet, overviews);
  log.spots = fleet.spots.size();
  if (fleet.relay) fleet.relay->close();
  if (relay_trace) relay_trace->catch_up(plan.deadline);
  if (!overviews.empty()) write_overviews(plan, log, overviews, *expedition.trace);
  return log;
}

}  // namespace sortie
