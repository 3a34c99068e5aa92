// Rovers on a map, with or without a relay: how their missions are run and scored.
#include "sim/expedition/expedition.hpp"

#include <algorithm>
#include <array>

#include "environments/formats/at_key.hpp"
#include "scenarios/worlds/expedition_campaign.hpp"
#include "scenarios/worlds/expedition_driving.hpp"
#include "scenarios/worlds/expedition_instruments.hpp"
#include "scenarios/worlds/expedition_plan.hpp"
#include "scenarios/worlds/expedition_rocks.hpp"
#include "scenarios/worlds/expedition_summary.hpp"
#include "scenarios/worlds/expedition_tables.hpp"
#include "scenarios/worlds/expedition_work.hpp"
#include "sim/expedition/map_picture.hpp"
#include "sim/expedition/overview.hpp"
#include "sim/expedition/policy_pilot.hpp"
#include "sim/expedition/record.hpp"
#include "sim/expedition/route_follower.hpp"
#include "sim/raster/record.hpp"
#include "sim/world.hpp"

namespace sortie {
namespace {

constexpr std::size_t readings_table = alarms_table + 1;
constexpr std::size_t rocks_table = alarms_table + 2;

struct ConfiguredFleet {
  Purpose purpose;
  FleetPolicy policy;

  bool chooses_its_way() const { return sortie::chooses_its_way(policy); }
};

class ExpeditionSimulation final : public Simulation {
 public:
  explicit ExpeditionSimulation(Settings& settings)
      : seed(settings.seed()),
        plan(read_expedition_plan(settings)),
        analysis(settings.options<ExpeditionAnalysis>("analysis")),
        forces_simgrid_(settings.options<ExpeditionMission>("mission")->forces_simgrid()) {
    Ground ground(plan);
    ground.move_to({seed, 0});
    const bool steps_on_grid = plan.work.has_limits() && !ground.true_router().is_straight();
    if (steps_on_grid) check_steps_fit(settings, plan);
    check_starts(plan, ground, settings.section("rovers"));
    at_key(settings.section("rocks")["count"], [&] { ground.rocks(); });
    while (fleets.size() < settings.policy_count()) fleets.push_back(read_fleet(settings, ground));
    if (!has_followers()) return;
    if (!steps_on_grid) check_steps_fit(settings, plan);
    check_route_size(plan, settings.section("mission")["time_budget"]);
  }

  Traits traits() const override {
    const bool is_fixed = !plan.map->varies.values && plan.rocks.size() == 0;
    const bool has_noise = std::ranges::max(plan.instruments, {}, &Instrument::noise).noise > 0;
    Traits traits{.needs_simgrid = forces_simgrid_,
                  .is_fixed_world = is_fixed,
                  .verdict_metrics = {},
                  .is_one_mission = is_fixed && !has_noise && !plan.has_chance() &&
                                    !plan.map->varies.elevation && !plan.survey &&
                                    !plan.routes.front().empty() &&
                                    std::ranges::none_of(fleets, &ConfiguredFleet::chooses_its_way),
                  .environments = {plan.map.get()}};
    choose_verdict(traits);
    const bool shifts_start = plan.starts.empty() && (plan.routes.front().empty() ||
                                                      (plan.survey && plan.map->is_recorded));
    if (is_fixed && has_noise && !shifts_start && !plan.map->varies.elevation) {
      traits.notes.emplace_back(
          "every trial has the same map and start, so a planner's trials differ only in noise. "
          "`random_window`, or a sweep of rovers.start, shows whether a verdict reaches further");
    }
    if (plan.stops) traits.environments.push_back(plan.stops->environment.get());
    if (plan.stops && plan.stops->has_one_channel) {
      traits.unranked_metrics = {{"raster_error", one_channel_caveat},
                                 {"delivered_raster_error", one_channel_caveat}};
    }
    return traits;
  }

  std::vector<TableLayout> tables() const override {
    std::vector<Column> columns = analysis->scorecard.columns();
    columns.append_range(scorecard_.columns());
    for (const MapLayer& layer : plan.layers) {
      if (layer.role != MapLayer::hidden) continue;
      const Column error{layer.name + "_rmse", layer.unit, Better::lower};
      columns.push_back(error.in_words("error in " + layer.name));
      columns.push_back(error.in_words("error on Earth in " + layer.name));
      columns.back().name.insert(0, "delivered_");
    }
    std::vector<TableLayout> tables = transect_tables(columns);
    tables.push_back(readings_layout(plan));
    tables.push_back(rocks_layout(plan));
    return tables;
  }

  std::vector<std::string> describe() const override {
    Ground ground(plan);
    ground.move_to({seed, 0});
    return describe_expedition(plan, ground, has_followers());
  }

  Value preview() const override {
    Ground ground(plan);
    ground.move_to({seed, 0});
    return expedition_preview(plan, ground);
  }

  std::unique_ptr<Simulator> simulator() const override;
  std::unique_ptr<Campaign> campaign(std::uint32_t trial) const override {
    return make_expedition_campaign(plan, fleets.front().policy, fleets.front().purpose,
                                    {seed, trial});
  }

  void score(const ExpeditionRecord& record, std::vector<double>& row) const {
    analysis->scorecard.score(record.collected.samples, row);
    scorecard_.score(record, row);
    for (std::size_t i = 0; i < record.collected.map_errors.size(); ++i) {
      row.push_back(record.collected.map_errors[i].rmse);
      row.push_back(record.delivered.map_errors[i].rmse);
    }
  }

  std::uint64_t seed;
  ExpeditionPlan plan;
  std::vector<ConfiguredFleet> fleets;
  std::shared_ptr<const ExpeditionAnalysis> analysis;

 private:
  bool has_followers() const {
    return !std::ranges::all_of(fleets, &ConfiguredFleet::chooses_its_way);
  }

  ConfiguredFleet read_fleet(Settings& settings, Ground& ground) const {
    const std::size_t index = fleets.size();
    const RandomStream random({}, Purpose("check"));
    const std::array<std::string, 2> families{RoverPolicy::family, TransectPolicy::family};
    if (settings.policy_family(index, families) == RoverPolicy::family) {
      const auto chooser =
          settings.policy<RoverPolicy>(index, brief_rover(plan, ground, 0, random));
      return {chooser.purpose, chooser.maker};
    }
    if (plan.map->sites.is_scattered()) {
      settings.section("environment")["file"].fail(
          "the positions do not lie on a regular grid, or fill under a twentieth of it, so a "
          "transect policy has no route to follow. For scattered points, use a rover policy such "
          "as `lawnmower`, or type = \"survey\"");
    }
    if (plan.instruments[plan.sampler()].is_for_rocks()) {
      settings.section("instruments")
          .fail(
              "all are for rocks, so a transect policy has none to sample with. Use a policy such "
              "as `cache-planner`");
    }
    const auto follower =
        settings.policy<TransectPolicy>(index, brief_follower(plan, along_x, random));
    return {follower.purpose, follower.maker};
  }

  void choose_verdict(Traits& traits) const {
    if (plan.rocks.size() > 0) {
      traits.verdict_metrics = {"science_value"};
      traits.insists_on_metrics = true;
      return;
    }
    const auto reads_layers = [](const Instrument& each) { return !each.layers.empty(); };
    const bool maps = std::ranges::any_of(plan.instruments, reads_layers) &&
                      std::ranges::contains(plan.layers, MapLayer::hidden, &MapLayer::role);
    if (maps) traits.verdict_metrics.emplace_back("delivered_map_rmse");
    if (std::ranges::any_of(plan.instruments, &Instrument::reads_outcome))
      traits.verdict_metrics.emplace_back("delivered_rmse");
    // Hoeffding's bound counts samples, so it cannot see that they are finite, or all of one
    // region.
    const bool counts_suffice = !plan.map->is_recorded && plan.map->regions.empty();
    traits.insists_on_metrics = maps || !counts_suffice;
    if (maps) return;
    traits.verdict_metrics.emplace_back(counts_suffice ? "delivered_hoeffding_error"
                                                       : "delivered_kl_error");
  }

  Scorecard<ExpeditionRecord> scorecard_;
  bool forces_simgrid_;
};

class ExpeditionSimulator final : public Simulator {
 public:
  explicit ExpeditionSimulator(const ExpeditionSimulation& simulation)
      : simulation_(simulation), plan_(simulation.plan), ground_(plan_), estimator_(plan_) {}

  void run(const Mission& mission, MissionRows& rows) override {
    ground_.move_to({simulation_.seed, mission.trial});
    estimator_.move_to(ground_.terrain());
    const ConfiguredFleet& fleet = simulation_.fleets[mission.policy];
    ExpeditionLog log;

    const auto record_at = [&](std::size_t checkpoint) {
      return make_record(plan_, ground_, estimator_, log, checkpoint);
    };
    if (mission.score_so_far != nullptr) {
      *mission.score_so_far = [&](std::vector<double>& row) {
        simulation_.score(record_at(plan_.checkpoints.size()), row);
      };
    }
    run_expedition({plan_, ground_, fleet.policy, fleet.purpose, mission.engine, mission.trace},
                   log);

    for (std::size_t i = 0; i < plan_.checkpoints.size(); ++i) {
      rows[checkpoints_table].push_back(to_seconds(plan_.checkpoints[i]));
      simulation_.score(record_at(i), rows[checkpoints_table]);
    }
    const ExpeditionRecord record = record_at(plan_.checkpoints.size());
    simulation_.score(record, rows[missions_table]);
    list_alarms(record.collected.samples, rows);
    if (simulation_.analysis->keep_readings.value_or(plan_.names_instruments ||
                                                     fleet.chooses_its_way())) {
      list_readings(plan_, ground_, log, rows[readings_table]);
    }
    list_rocks(plan_, ground_, log, rows[rocks_table]);
    if (mission.trace != nullptr && !Tracer(mission.trace).wants_all() &&
        !record.delivered.map_errors.empty()) {
      Event event{plan_.deadline, "estimate"};
      event.detail.field("maps") =
          estimate_pictures(plan_, ground_.sites(), estimator_, record.delivered);
      mission.trace->write(event.to_value());
    }
  }

 private:
  const ExpeditionSimulation& simulation_;
  const ExpeditionPlan& plan_;
  Ground ground_;
  MapEstimator estimator_;
};

std::unique_ptr<Simulator> ExpeditionSimulation::simulator() const {
  return std::make_unique<ExpeditionSimulator>(*this);
}

const RegisterWorld<ExpeditionSimulation> registered(
    {.name = TerrainEnvironment::family,
     .tables = {{"mission", "The deadline, samples and who decides.",
                 describe_options<ExpeditionMission>()},
                {"rovers", "Their number, speeds, routes, processors and storage.",
                 describe_options<RoverOptions>()},
                {"instruments", "What each rover measures with, each as [instruments.NAME].",
                 describe_options<InstrumentOptions>()},
                {"power",
                 "Each rover's battery, and what fills and drains it. Without it, there is always "
                 "enough.",
                 describe_options<PowerOptions>()},
                {"rocks", "Rocks to look at and collect.", describe_options<RockOptions>()},
                {"relay", "The link that all rovers share. Without it, data reach Earth at once.",
                 describe_options<RelayOptions>()},
                {"ground", "The team on Earth, in the ground mode.",
                 describe_options<GroundOptions>()},
                {"stops", "Raster scans that follow some samples.",
                 describe_options<StopOptions>()},
                {"analysis", "How missions are scored and compared.",
                 describe_options<ExpeditionAnalysis>()}},
     .ground = "map"});

}  // namespace
}  // namespace sortie
