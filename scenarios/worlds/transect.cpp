// A lone rover on a transect: its scenario keys, and how its missions are run and scored.
#include <fmt/format.h>

#include "scenarios/loading/settings.hpp"
#include "scenarios/worlds/transect_campaign.hpp"
#include "scenarios/worlds/transect_scoring.hpp"
#include "sim/config/errors.hpp"
#include "sim/transect/policy.hpp"
#include "sim/world.hpp"

namespace sortie {
namespace {

struct TransectMission : MissionOptions {
  Ticks search_cost{0};
  Ticks sample_cost{0};

  void declare(Declarations& options) {
    MissionOptions::declare(options);
    options.add("search_cost", search_cost, "The time to reach the next site.").required().above(0);
    options.add("sample_cost", sample_cost, "The time to take a sample.").required();
  }

  void check(const Section& table) const {
    if (!time_budget || *time_budget / search_cost <= most_encounters) return;
    table["time_budget"].fail(fmt::format("allows {} at this search_cost; the limit is {}",
                                          counted(*time_budget / search_cost, "encounter"),
                                          counted(most_encounters, "encounter")));
  }

  TransectPlan plan() const {
    return {search_cost, sample_cost, time_budget.value_or(unlimited_time),
            sample_budget.value_or(unlimited_samples)};
  }
};

class TransectSimulation final : public Simulation {
 public:
  explicit TransectSimulation(Settings& settings)
      : seed(settings.seed()),
        environment(settings.environment<TransectEnvironment>()),
        analysis(settings.options<TransectAnalysis>("analysis")) {
    const auto mission = settings.options<TransectMission>("mission");
    if (!mission->time_budget && !mission->sample_budget && !environment->is_recorded) {
      settings.section("mission").fail("give time_budget, sample_budget or both");
    }
    plan = mission->plan();
    forces_simgrid = mission->forces_simgrid();
    policies = settings.policies<TransectPolicy, TransectMaker>(briefing({}, Purpose("check")));
  }

  TransectBriefing briefing(Trial trial, Purpose purpose) const {
    return {plan.search_cost, plan.sample_cost, RandomStream(trial, purpose)};
  }

  Traits traits() const override {
    // Hoeffding's bound counts samples, so it cannot see stale, finite or mislabelled data.
    const bool counts_suffice =
        environment->regimes.size() == 1 && !environment->is_recorded && !environment->mislabels;
    Traits traits{.needs_simgrid = forces_simgrid,
                  .is_fixed_world = environment->is_recorded,
                  .verdict_metrics = {"rmse", counts_suffice ? "hoeffding_error" : "kl_error"},
                  .insists_on_metrics = !counts_suffice,
                  .is_one_mission = environment->is_one_mission,
                  .environments = {environment.get()}};
    if (environment->mislabels) {
      traits.unranked_metrics["hoeffding_error"] =
          "hoeffding_error counts a mislabelled sample as a good one, so it ranks nothing here.";
    }
    if (plan.time == unlimited_time && environment->regimes.size() > 1) {
      traits.unranked_metrics["detection_delay"] =
          "With no time_budget, ending sooner shortens the delay of a missed change, so "
          "detection_delay ranks nothing. Judge on `detected`.";
    }
    return traits;
  }

  std::vector<TableLayout> tables() const override {
    return transect_tables(analysis->scorecard.columns());
  }

  std::vector<std::string> describe() const override {
    std::vector<std::string> lines = environment->describe();
    if (plan.time != unlimited_time) {
      const std::int64_t fit = plan.time / (plan.search_cost + plan.sample_cost);
      lines.push_back(fmt::format("time for at most {}", counted(fit, "sample")));
    }
    if (plan.samples != unlimited_samples) {
      lines.push_back(fmt::format("room for {}", counted(plan.samples, "sample")));
    }
    return lines;
  }

  Value preview() const override {
    Value::List changes;
    for (const Regime& regime : std::span(environment->regimes).subspan(1)) {
      changes.emplace_back(to_seconds(regime.start));
    }
    return Value::Table{
        {"classes", Value::list_of(environment->classes)},
        {"change_times", changes},
        {"search_seconds", to_seconds(plan.search_cost)},
        {"sample_seconds", to_seconds(plan.sample_cost)},
        {"time_budget", plan.time == unlimited_time ? Value() : Value(to_seconds(plan.time))}};
  }

  std::unique_ptr<Simulator> simulator() const override;
  std::unique_ptr<Campaign> campaign(std::uint32_t trial) const override {
    const auto& [purpose, maker] = policies.front();
    return make_transect_campaign(plan, maker->make(briefing({seed, trial}, purpose)));
  }

  std::uint64_t seed;
  std::shared_ptr<const TransectEnvironment> environment;
  std::shared_ptr<const TransectAnalysis> analysis;
  TransectPlan plan;
  bool forces_simgrid;
  std::vector<ConfiguredPolicy<TransectMaker>> policies;
};

class TransectSimulator final : public Simulator {
 public:
  explicit TransectSimulator(const TransectSimulation& simulation)
      : simulation_(&simulation),
        scorecard_(simulation.analysis->scorecard),
        transect_(simulation.environment->open()),
        recorder_(*simulation.environment, simulation.analysis->checkpoints,
                  simulation.analysis->hoeffding_delta,
                  [this](Ticks time, const TransectRecord& record) {
                    (*rows_)[checkpoints_table].push_back(to_seconds(time));
                    scorecard_.score(record, (*rows_)[checkpoints_table]);
                  }) {}

  void run(const Mission& mission, MissionRows& rows) override {
    rows_ = &rows;
    const ConfiguredPolicy<TransectMaker>& policy = simulation_->policies[mission.policy];
    const Walk walk{simulation_->plan, {simulation_->seed, mission.trial}, *transect_, recorder_};
    const TransectBriefing briefing = simulation_->briefing(walk.trial, policy.purpose);
    if (!simulation_->forces_simgrid && mission.trace == nullptr &&
        mission.score_so_far == nullptr) {
      policy.maker->walk_alone(walk, briefing);
    } else {
      mission.engine.run_alone([&] {
        const std::unique_ptr<TransectPolicy> made = policy.maker->make(briefing);
        if (mission.score_so_far != nullptr) {
          *mission.score_so_far = [&](std::vector<double>& row) {
            recorder_.note_estimates(*made);
            scorecard_.score(recorder_.record_at(mission.engine.now(), walk.plan.search_cost,
                                                 walk.plan.sample_cost),
                             row);
          };
        }
        walk_transect<Clock&>(walk, *made, mission.engine, mission.trace);
      });
    }

    const TransectRecord& record = recorder_.record();
    scorecard_.score(record, rows[missions_table]);
    list_alarms(record, rows);
  }

  bool move_to(const Simulation& point) override {
    const auto& next = static_cast<const TransectSimulation&>(point);
    if (next.environment != simulation_->environment || next.analysis != simulation_->analysis ||
        next.forces_simgrid) {
      return false;
    }
    simulation_ = &next;
    transect_->expect_repeats();
    return true;
  }

  void prefetch() const override { recorder_.prefetch(); }

 private:
  const TransectSimulation* simulation_;
  const Scorecard<TransectRecord>& scorecard_;
  std::unique_ptr<Transect> transect_;
  TransectRecorder recorder_;
  MissionRows* rows_ = nullptr;
};

std::unique_ptr<Simulator> TransectSimulation::simulator() const {
  return std::make_unique<TransectSimulator>(*this);
}

const RegisterWorld<TransectSimulation> registered(
    {.name = TransectEnvironment::family,
     .tables = {{"mission", "Costs and budgets.", describe_options<TransectMission>()},
                {"analysis", "How missions are scored and compared.",
                 describe_options<TransectAnalysis>()}},
     .ground = "survey"});

}  // namespace
}  // namespace sortie
