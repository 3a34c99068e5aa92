#include "sim/expedition/expedition.hpp"

#include "sim/expedition/ground_pilot.hpp"
#include "sim/expedition/overview.hpp"
#include "sim/expedition/relay_trace.hpp"
#include "sim/expedition/route_follower.hpp"

namespace sortie {
namespace {

void run_rover(Fleet& fleet, std::uint32_t index, RoverOverview* overview,
               const PolicyMaker<TransectPolicy>& maker, RandomStream random) {
  Ground& ground = fleet.ground;
  Route route(fleet.plan, index, ground.trial());
  Rover rover(fleet, index,
              ground.has_obstacles() || fleet.plan.finish
                  ? ground.starts()[index]
                  : ground.sites().grid.centre(route.first_cell()),
              overview);
  RouteFollower pilot(fleet, rover, route, maker, random);
  rover.run(pilot);
}

void run_rover(Fleet& fleet, std::uint32_t index, RoverOverview* overview,
               const PolicyMaker<RoverPolicy>& maker, RandomStream random) {
  Rover rover(fleet, index, fleet.ground.starts()[index], overview);
  if (fleet.plan.mode == OperatingMode::ground) {
    GroundPilot pilot(fleet, rover, maker, random);
    return rover.run(pilot);
  }
  PolicyPilot pilot(fleet, rover, maker, random);
  rover.run(pilot);
}

/// Each rover has an overview, or none has.
void run_fleet(const Expedition& expedition, Fleet& fleet, std::span<RoverOverview> overviews) {
  std::vector<Engine::Actor> actors;
  actors.reserve(fleet.plan.rovers());
  for (std::uint32_t index = 0; index < fleet.plan.rovers(); ++index) {
    actors.emplace_back([&, index] {
      std::visit(
          [&](const auto& maker) {
            run_rover(fleet, index, overviews.empty() ? nullptr : &overviews[index], *maker,
                      RandomStream(fleet.ground.trial(), expedition.purpose, index));
          },
          expedition.policy);
    });
  }
  fleet.engine.run(actors);
}

}  // namespace

void run_expedition(const Expedition& expedition, ExpeditionLog& log) {
  const ExpeditionPlan& plan = expedition.plan;
  expedition.ground.require_way_to_finish();
  expedition.ground.rocks();
  log = {std::vector<RoverLog>(plan.rovers())};
  Fleet fleet{plan, expedition.ground, expedition.engine, log};
  fleet.real = expedition.real;
  if (plan.relay) fleet.relay.emplace(plan, expedition.engine, log);

  std::optional<RelayTrace> relay_trace;
  std::vector<RoverOverview> overviews;
  if (Tracer(expedition.trace).wants_all()) {
    if (fleet.relay) relay_trace.emplace(plan, log, fleet.relay->link(), *expedition.trace);
    fleet.trace = relay_trace ? &relay_trace->trace() : expedition.trace;
  } else if (expedition.trace != nullptr) {
    while (overviews.size() < plan.rovers()) overviews.emplace_back(plan, overviews.size());
  }

  run_fleet(expedition, fleet, overviews);
  if (fleet.relay) fleet.relay->close();
  if (relay_trace) relay_trace->catch_up(plan.deadline);
  if (!overviews.empty())
    write_overviews(plan, expedition.ground, log, overviews, *expedition.trace);
}

}  // namespace sortie
