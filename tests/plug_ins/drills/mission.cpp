#include "mission.hpp"

#include "sim/kernel/storage.hpp"

namespace drills {

Record run_mission(const Plan& plan, const Ground& ground, const PolicyMaker<DrillPolicy>& policies,
                   Trial trial, Engine& engine, Trace* trace) {
  const Ticks deadline = *plan.time_budget;
  const auto link = engine.make_link({plan.bandwidth, plan.drills, Windows(), deadline});
  std::vector<std::vector<double>> ice(plan.drills);

  const auto work = [&](std::uint32_t drill) {
    RandomStream random(trial, Purpose("sites"), drill);
    Budget budget(deadline, plan.sample_budget.value_or(unlimited_samples));
    Storage storage(*link, drill, plan.core_bytes);
    const Tracer tracer(trace, drill + 1);
    const auto policy = policies.make({});
    while (budget.has_samples() &&
           budget.allows(engine.now() + plan.search_cost + plan.sample_cost)) {
      engine.spend(plan.search_cost);
      const Site site = ground.draw(random);
      const Decision decision = policy->decide(
          site.frost, budget.situation(engine.now(), plan.search_cost, plan.sample_cost));
      tracer.record_decision(engine.now(), decision, budget, [&](Event& e) { e.cue = site.frost; });
      if (!decision.sample) continue;
      if (!storage.wait_for_room(plan.core_bytes)) return;
      if (!budget.allows(engine.now() + plan.sample_cost)) return;
      engine.spend(plan.sample_cost);
      budget.take_sample();
      storage.store(plan.core_bytes, plan.core_bytes);
      ice[drill].push_back(site.ice);
      policy->learn(site.ice);
    }
  };
  std::vector<Engine::Actor> actors;
  actors.reserve(plan.drills);
  for (std::uint32_t drill = 0; drill < plan.drills; ++drill) {
    actors.emplace_back([&, drill] { work(drill); });
  }
  engine.run(actors);

  Record record;
  DeliveryReader reader;
  for (const Delivery& each : reader.read(*link, deadline)) {
    record.cores.push_back({each.time, ice[each.sender][each.piece]});
  }
  return record;
}

}  // namespace drills
