#include "sim/expedition/expedition.hpp"

#include <deque>

#include "sim/expedition/trace_writer.hpp"
#include "sim/expedition/overview.hpp"
#include "sim/expedition/rover.hpp"

namespace sortie {
namespace {

/// Each rover has a observer, or none has.
template <class Witnesses>
ExpeditionLog run_fleet(const Expedition& expedition, Witnesses& witnesses) {
  const ExpeditionPlan& plan = expedition.plan;
  ExpeditionLog log{std::vector<RoverLog>(plan.rovers())};
  std::optional<Relay> relay;
  if (plan.relay) relay.emplace(plan, *expedition.engine);
  Fleet fleet{plan, expedition.trial, expedition.terrain, relay ? &*relay : nullptr, log};

  std::deque<Rover> rovers;
  std::vector<Engine::Actor> actors;
  for (std::uint32_t index = 0; index < plan.rovers(); ++index) {
    Rover* rover =
        &rovers.emplace_back(fleet, index, witnesses.empty() ? nullptr : &witnesses[index]);
    actors.emplace_back([&expedition, rover, index](Clock& /*clock*/) {
      const TransectBriefing briefing =
          brief_rover(expedition.plan, rover->heading(),
                      RandomStream(expedition.trial, expedition.purpose, index));
      run_stream_mission(*rover, *expedition.policy.make(briefing));
      rover->radio().close();
    });
    if (relay) actors.emplace_back([rover](Clock& clock) { rover->radio().run(clock); });
  }
  if (expedition.engine != nullptr) {
    expedition.engine->run(actors);
  } else {
    for (const Engine::Actor& actor : actors) run_alone(nullptr, actor);
  }
  log.spots = fleet.spots.size();
  return log;
}

}  // namespace

TransectBriefing brief_rover(const ExpeditionPlan& plan, Route::Heading heading,
                             RandomStream random) {
  return {plan.crossing(Terrain::unmapped)[heading] + plan.decision_time, plan.sample_cost, random};
}

ExpeditionLog run_expedition(const Expedition& expedition) {
  const ExpeditionPlan& plan = expedition.plan;
  Trace* trace = expedition.trace;
  if (trace != nullptr && trace->limit() == Trace::unlimited) {
    std::vector<Diary> diaries(plan.rovers());
    ExpeditionLog log = run_fleet(expedition, diaries);
    tell_story(plan, log, diaries, *trace);
    return log;
  }
  std::vector<RoverOverview> sketches(trace != nullptr ? plan.rovers() : 0, RoverOverview(plan));
  ExpeditionLog log = run_fleet(expedition, sketches);
  if (trace != nullptr) tell_overviews(plan, log, sketches, *trace);
  return log;
}

}  // namespace sortie
