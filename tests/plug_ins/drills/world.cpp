// The world itself: it reads a scenario, runs missions and fills their rows.
#include "sim/world.hpp"

#include "mission.hpp"
#include "scenarios/loading/settings.hpp"
#include "sim/metric.hpp"

namespace drills {
namespace {

class Drills final : public Simulation {
 public:
  explicit Drills(Settings& settings)
      : seed_(settings.seed()),
        plan_(settings.options<Plan>("mission")),
        ground_(settings.environment<Ground>()),
        policies_(settings.policies<DrillPolicy>({})) {}

  Traits traits() const override {
    return {.needs_simgrid = plan_->forces_simgrid(), .verdict_metrics = {"ice"}};
  }

  std::vector<TableLayout> tables() const override {
    return {{"missions", scorecard_.columns()}, {"cores", {{"sent", "s"}, {"ice", "kg"}}}};
  }

  std::vector<std::string> describe() const override { return ground_->describe(); }

  std::unique_ptr<Simulator> simulator() const override { return std::make_unique<Runner>(*this); }

 private:
  struct Runner final : Simulator {
    explicit Runner(const Drills& simulation) : of(simulation) {}

    void run(const Mission& mission, MissionRows& rows) override {
      const Record record = run_mission(*of.plan_, *of.ground_, *of.policies_[mission.policy].maker,
                                        {of.seed_, mission.trial}, mission.engine, mission.trace);
      of.scorecard_.score(record, rows[0]);
      for (const Record::Core& core : record.cores) {
        rows[1].insert(rows[1].end(), {to_seconds(core.sent), core.ice});
      }
    }

    const Drills& of;
  };

  std::uint64_t seed_;
  std::shared_ptr<const Plan> plan_;
  std::shared_ptr<const Ground> ground_;
  std::vector<ConfiguredPolicy<PolicyMaker<DrillPolicy>>> policies_;
  Scorecard<Record> scorecard_;
};

const RegisterWorld<Drills> registered(
    {world, {{"mission", "The drills, their costs and their link.", describe_options<Plan>()}}});

const RegisterTemplate example(world, R"(title = "How choosy should a drill be?"
trials = 20

[mission]
time_budget = 200

[environment]
type = "permafrost"

[policies]
eager = { type = "frosty", least = 0 }
choosy = { type = "frosty", least = 0.7 }
)");

}  // namespace
}  // namespace drills
