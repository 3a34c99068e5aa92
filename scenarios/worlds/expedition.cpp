// Rovers on a map, with or without a relay: how their missions are run and scored, and what `check`
// says of them.
#include "sim/expedition/expedition.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "scenarios/worlds/expedition_options.hpp"
#include "scenarios/worlds/expedition_plan.hpp"
#include "scenarios/worlds/transect_scoring.hpp"
#include "sim/config/errors.hpp"
#include "sim/expedition/overview.hpp"
#include "sim/expedition/record.hpp"
#include "sim/raster/record.hpp"
#include "sim/world.hpp"

namespace sortie {
namespace {

std::string describe_rovers(const ExpeditionPlan& plan) {
  std::int64_t cells = 0;
  for (const std::vector<MapCell>& route : plan.routes) cells += count_steps(route);
  const std::string routes = plan.routes.front().empty()
                                 ? "roaming at random"
                                 : fmt::format("on {} of route{}", counted(cells, "cell"),
                                               plan.repeats_routes ? ", repeated" : "");
  const Ticks along_x = plan.crossing(Terrain::unmapped)[Route::along_x];
  const Ticks along_y = plan.crossing(Terrain::unmapped)[Route::along_y];
  return fmt::format("{} {}; at rovers.speed a cell takes {}{}", counted(plan.rovers(), "rover"),
                     routes, readable(along_x),
                     along_x == along_y ? "" : " along x, and " + readable(along_y) + " along y");
}

std::string describe_relay(const ExpeditionPlan& plan) {
  if (!plan.relay) return "no relay: data reach Earth at once";
  const Ticks last_useful = std::max(plan.deadline - plan.light_time(), Ticks(0));
  Ticks in_view{0};
  plan.relay->passes.each_before(last_useful,
                                 [&](Interval pass) { in_view += pass.end - pass.start; });
  if (in_view == Ticks(0))
    return "nothing can reach Earth: no pass starts a light time before the deadline";
  const std::string passes =
      plan.relay->passes.from(Ticks(0)).end == never
          ? "always in view"
          : counted(plan.relay->passes.count_before(last_useful), "pass", "passes") + " in time";
  const double bytes = to_seconds(in_view) * plan.relay->bandwidth;
  return fmt::format("{}, {} in all: room for {:.4g} bytes, or {:.0f} samples", passes,
                     readable(in_view), bytes,
                     std::floor(bytes / static_cast<double>(plan.sample_bytes)));
}

class ExpeditionSimulation final : public Simulation {
 public:
  explicit ExpeditionSimulation(Settings& settings)
      : seed(settings.seed()),
        plan(read_expedition_plan(settings)),
        policies(settings.policies<TransectPolicy>(
            brief_rover(plan, Route::along_x, {{}, Purpose("check")}))),
        analysis_(settings.options<TransectAnalysis>("analysis")),
        forces_simgrid_(settings.options<ExpeditionMission>("mission")->forces_simgrid()) {}

  Traits traits() const override {
    // Hoeffding's bound counts samples, so it cannot see that they are finite, or all of one
    // region.
    const bool counts_suffice = !plan.map->is_recorded && plan.map->regions.empty();
    Traits traits{
        .needs_simgrid = forces_simgrid_,
        .is_fixed_world = plan.map->is_recorded,
        .verdict_metrics = {"delivered_rmse",
                            counts_suffice ? "delivered_hoeffding_error" : "delivered_kl_error"},
        .insists_on_metrics = !counts_suffice,
        .is_one_mission = plan.map->is_recorded && !plan.survey && !plan.routes.front().empty(),
        .environments = {plan.map.get()}};
    if (plan.stops) traits.environments.push_back(plan.stops->environment.get());
    if (plan.stops && plan.stops->has_one_channel) {
      traits.unranked_metrics = {{"raster_error", one_channel_caveat},
                                 {"delivered_raster_error", one_channel_caveat}};
    }
    return traits;
  }

  std::vector<TableLayout> tables() const override {
    std::vector<Column> columns = analysis_->scorecard.columns();
    for (Column& column : scorecard_.columns()) columns.push_back(std::move(column));
    return transect_tables(columns);
  }

  std::vector<std::string> describe() const override {
    std::vector<std::string> lines = plan.map->describe();
    lines.push_back(describe_rovers(plan));
    lines.push_back(describe_relay(plan));
    if (!plan.stops) return lines;
    lines.push_back(fmt::format("a raster stop takes up to {} and makes up to {}",
                                readable(plan.stops->most_time()),
                                counted(plan.stops->most_bytes(), "byte")));
    for (std::string& line : plan.stops->environment->describe()) lines.push_back(std::move(line));
    return lines;
  }

  Value preview() const override { return expedition_preview(plan, {seed, 0}); }

  std::unique_ptr<Simulator> simulator() const override;

  void score(const ExpeditionRecord& record, std::vector<double>& row) const {
    analysis_->scorecard.score(record.collected.samples, row);
    scorecard_.score(record, row);
  }

  std::uint64_t seed;
  ExpeditionPlan plan;
  std::vector<ConfiguredPolicy<PolicyMaker<TransectPolicy>>> policies;

 private:
  std::shared_ptr<const TransectAnalysis> analysis_;
  Scorecard<ExpeditionRecord> scorecard_;
  bool forces_simgrid_;
};

class ExpeditionSimulator final : public Simulator {
 public:
  explicit ExpeditionSimulator(const ExpeditionSimulation& simulation) : simulation_(simulation) {}

  void run(const Mission& mission, MissionRows& rows) override {
    const ExpeditionPlan& plan = simulation_.plan;
    const Trial trial{simulation_.seed, mission.trial};
    if (!terrain_ || trial != trial_) terrain_ = plan.map->draw(trial);
    trial_ = trial;
    const auto& policy = simulation_.policies[mission.policy];
    const ExpeditionLog log = run_expedition(
        {plan, trial, *terrain_, *policy.maker, policy.purpose, mission.engine, mission.trace});

    for (std::size_t i = 0; i < plan.checkpoints.size(); ++i) {
      rows[checkpoints_table].push_back(to_seconds(plan.checkpoints[i]));
      simulation_.score(make_record(plan, log, i), rows[checkpoints_table]);
    }
    const ExpeditionRecord record = make_record(plan, log, plan.checkpoints.size());
    simulation_.score(record, rows[missions_table]);
    list_alarms(record.collected.samples, rows);
  }

 private:
  const ExpeditionSimulation& simulation_;
  Trial trial_;
  std::unique_ptr<Terrain> terrain_;
};

std::unique_ptr<Simulator> ExpeditionSimulation::simulator() const {
  return std::make_unique<ExpeditionSimulator>(*this);
}

const RegisterWorld<ExpeditionSimulation> registered(
    {.name = TerrainEnvironment::family,
     .tables = {{"mission", "The deadline, samples and who decides.",
                 describe_options<ExpeditionMission>()},
                {"rovers", "Their number, routes, processors and storage.",
                 describe_options<RoverOptions>()},
                {"relay", "The link that all rovers share. Without it, data reach Earth at once.",
                 describe_options<RelayOptions>()},
                {"ground", "The team on Earth, in the ground mode.",
                 describe_options<GroundOptions>()},
                {"stops", "Raster scans that follow some samples.",
                 describe_options<StopOptions>()},
                {"analysis", "How missions are scored and compared.",
                 describe_options<TransectAnalysis>()}},
     .ground = "map"});

}  // namespace
}  // namespace sortie
