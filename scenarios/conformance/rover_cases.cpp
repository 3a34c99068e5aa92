// The maps, instruments and budgets on which the conformance suite tries a rover policy.
#include <deque>

#include <fmt/format.h>

#include "scenarios/conformance/conformance_case.hpp"
#include "scenarios/loading/settings.hpp"
#include "scenarios/worlds/expedition_plan.hpp"
#include "sim/config/key_path.hpp"
#include "sim/config/value_text.hpp"
#include "sim/expedition/expedition.hpp"
#include "sim/expedition/policy_pilot.hpp"
#include "sim/kernel/fibers/fiber_engine.hpp"

namespace sortie {
namespace {

constexpr const char* usual_expedition = R"({
  "mission": {"time_budget": 150},
  "environment": {
    "type": "terrain", "width": 14, "height": 10, "success": [0.1, 0.5, 0.9], "patch_size": 3,
    "classes_known": true,
    "layers": {"iron": {"length_scale": 4}, "orbital": {"length_scale": 4, "known": true}}},
  "instruments": {"probe": {"reads": ["iron", "outcome"], "cost": 3, "noise": 0.1}},
  "rovers": {"speed": 1},
  "policies": {}})";

constexpr const char* with_rocks = R"(
  "rocks": {"count": 7, "kinds": ["dull", "fair", "rare"], "value": [-2, 1, 9], "repeat_value": 0.8},
  "instruments.camera": {"reads": "rocks", "cost": 1, "accuracy": 0.9, "half_distance": 6, "range": 9, "bytes": 1},
  "instruments.corer": {"collects": true, "cost": 6, "uses": 3})";

constexpr const char* with_team = R"(
  "mission.mode": "ground", "instruments.probe.bytes": 1, "ground.plan_length": 20,
  "relay": {"bandwidth": 10, "light_time": 2})";

constexpr const char* with_power = R"(
  "mission.day": 40, "mission.daylight": [10, 35], "rovers.slip": 0.2,
  "rovers.faults": {"every": 60, "repair": 5}, "instruments.probe.power": 300,
  "power": {"battery": 1, "reserve": 0.2, "generator": 60, "solar": 100, "idle": 20, "drive": 200})";

/// Writes down each action, and hands over readings as the Feedback says.
class RecordedRoverPolicy final : public RoverPolicy {
 public:
  RecordedRoverPolicy(std::unique_ptr<RoverPolicy> policy, const RoverBriefing& briefing,
                      Feedback feedback, Transcript& transcript)
      : policy_(std::move(policy)),
        briefing_(briefing),
        feedback_(feedback),
        transcript_(transcript) {}

  Action act(const RoverView& view) override {
    if (actions_++ % period == 0) {
      for (; !held_.empty(); held_.pop_front()) policy_->learn(held_.front());
      if (feedback_ == Feedback::unasked) invent_reading(view);
    }
    const Action action = policy_->act(view);
    std::string& line = transcript_.emplace_back(
        fmt::format("rover {} at {} s: ", briefing_.rover + 1, to_seconds(view.time)));
    if (const auto* drive = std::get_if<Drive>(&action))
      line += fmt::format("drive to ({}, {})", drive->x, drive->y);
    if (const auto* measure = std::get_if<Measure>(&action))
      line += fmt::format("measure {}with {}",
                          measure->rock ? fmt::format("rock {} ", *measure->rock) : "",
                          measure->instrument);
    if (const auto* wait = std::get_if<Wait>(&action))
      line += fmt::format("wait {} s", wait->seconds);
    if (std::holds_alternative<Stop>(action)) line += "stop";
    return action;
  }

  void learn(const Reading& reading) override {
    if (feedback_ == Feedback::late) return held_.push_back(reading);
    policy_->learn(reading);
  }

 private:
  /// The actions between two deliveries of late or foreign readings.
  static constexpr std::size_t period = 7;

  /// The other rover's, from anywhere on the map.
  void invent_reading(const RoverView& view) {
    const auto site = static_cast<std::uint32_t>(37 * actions_ % briefing_.map.sites().size());
    const std::span<const std::uint16_t> classes = briefing_.map.class_ids();
    Reading reading{briefing_.rover + 1,
                    view.time,
                    site,
                    0,
                    0,
                    0.1 * (site % 9),
                    classes.empty() ? 0 : classes[site]};
    policy_->learn(reading);
    reading.layer = Reading::outcome;
    reading.value = site % 2;
    policy_->learn(reading);
    if (briefing_.map.rocks().empty()) return;
    reading.rock = actions_ % briefing_.map.rocks().size();
    reading.site = briefing_.map.rocks()[*reading.rock].site;
    reading.instrument = 1;
    reading.layer = Reading::rock_kind;
    reading.chance_right = 0.7;
    policy_->learn(reading);
  }

  std::unique_ptr<RoverPolicy> policy_;
  RoverBriefing briefing_;
  Feedback feedback_;
  Transcript& transcript_;
  std::deque<Reading> held_;
  std::size_t actions_ = 0;
};

class RecordingMaker final : public PolicyMaker<RoverPolicy> {
 public:
  RecordingMaker(const PolicyMaker<RoverPolicy>& maker, Feedback feedback, Transcript& transcript)
      : maker_(maker), feedback_(feedback), transcript_(transcript) {}

  std::unique_ptr<RoverPolicy> make(const RoverBriefing& briefing) const override {
    return std::make_unique<RecordedRoverPolicy>(maker_.make(briefing), briefing, feedback_,
                                                 transcript_);
  }

 private:
  const PolicyMaker<RoverPolicy>& maker_;
  Feedback feedback_;
  Transcript& transcript_;
};

/// A map whose hidden values and outcomes are others, but at the sites that were read.
class AlteredMap final : public TerrainEnvironment {
 public:
  AlteredMap(const TerrainEnvironment& map, std::vector<bool> is_read)
      : TerrainEnvironment(map), map_(map), is_read_(std::move(is_read)) {}

  std::unique_ptr<Terrain> draw(Trial trial) const override {
    return std::make_unique<Altered>(map_.draw(trial), is_read_);
  }
  bool is_mapped(std::uint32_t site) const override { return map_.is_mapped(site); }
  std::vector<std::string> describe() const override { return {}; }

 private:
  struct Altered final : Terrain {
    Altered(std::unique_ptr<Terrain> real, const std::vector<bool>& read)
        : Terrain(*real), original(std::move(real)), is_read(read) {
      std::vector<double> hidden = *layers.front();
      for (std::size_t site = 0; site < hidden.size(); ++site)
        hidden[site] = is_read[site] ? hidden[site] : site % 5 - 3 * hidden[site];
      layers.front() = std::make_shared<const std::vector<double>>(std::move(hidden));
    }
    std::uint32_t label(std::uint32_t site) const override { return original->label(site); }
    bool outcome(std::uint32_t site) const override {
      return original->outcome(site) == is_read[site];
    }

    std::unique_ptr<Terrain> original;
    const std::vector<bool>& is_read;
  };

  const TerrainEnvironment& map_;
  std::vector<bool> is_read_;
};

ExpeditionPlan plan_with(const std::string& changes) {
  Value tree = from_json(usual_expedition);
  const Value changed = from_json("{" + changes + "}");
  for (const auto& [key, value] : changed.table()) assign(tree, split_key(key), value);
  const Scenario scenario(std::move(tree), "");
  const Sweep sweep(scenario);
  InputFiles files({});
  Settings settings(scenario, sweep, files);
  return read_expedition_plan(settings);
}

class RoverCase final : public ConformanceCase {
 public:
  RoverCase(const PolicyMaker<RoverPolicy>& maker, std::string description,
            const std::string& changes)
      : ConformanceCase(std::move(description)), maker_(maker), plan_(plan_with(changes)) {}

  void check(const Section& options) const override {
    Ground ground(plan_);
    ground.move_to({});
    maker_.check(options, brief_rover(plan_, ground, 0, {{}, Purpose("policy")}));
  }

  Transcript run(std::uint32_t trial, Feedback feedback) const override {
    Transcript transcript;
    drive(plan_, trial, feedback, transcript);
    return transcript;
  }

  void alter_unpaid_truth() const override {
    Transcript before;
    const ExpeditionLog log = drive(plan_, 0, Feedback::prompt, before);
    std::vector<bool> is_read(plan_.map->sites.size());
    std::vector<bool> rocks_read(plan_.rocks.size());
    for (const RoverLog& rover : log.rovers) {
      for (const Product& product : rover.products) {
        is_read[product.site] = true;
        if (plan_.instruments[product.instrument].reads_rocks) rocks_read[product.rock] = true;
      }
    }
    ExpeditionPlan altered = plan_;
    altered.map = std::make_shared<AlteredMap>(*plan_.map, is_read);
    Transcript after;
    drive(altered, 0, Feedback::prompt, after, rocks_read);
    require_alike(before, after, "it changed when the sites or rocks that it never read did");
  }

 private:
  /// Twice on one ground, since a policy's memo of the first time must change nothing. A rock that
  /// is false in `is_kept` is of another kind.
  ExpeditionLog drive(const ExpeditionPlan& plan, std::uint32_t trial, Feedback feedback,
                      Transcript& transcript, const std::vector<bool>& is_kept = {}) const {
    Ground ground(plan);
    ground.move_to({0, trial});
    for (std::uint32_t rock = 0; rock < std::min(ground.rocks().size(), is_kept.size()); ++rock) {
      if (!is_kept[rock])
        ground.set_rock_kind(rock, (ground.rock_kind(rock) + 1) % plan.rewards.kinds.size());
    }
    const auto once = [&](Transcript& lines) {
      FiberEngine engine;
      const FleetPolicy policy = std::make_shared<const RecordingMaker>(maker_, feedback, lines);
      ExpeditionLog made;
      run_expedition({plan, ground, policy, Purpose("policy"), engine, nullptr}, made);
      return made;
    };
    Transcript again;
    ExpeditionLog log = once(transcript);
    once(again);
    require_alike(transcript, again, "the same mission ran in two ways");
    return log;
  }

  const PolicyMaker<RoverPolicy>& maker_;
  ExpeditionPlan plan_;
};

ConformanceCases rover_cases(const Component& maker) {
  const auto add = [&](CaseList& to, const char* name, const std::string& changes) {
    to.push_back(std::make_unique<RoverCase>(dynamic_cast<const PolicyMaker<RoverPolicy>&>(maker),
                                             name, changes));
  };
  ConformanceCases all;
  const auto rocks_and = [](const char* changes) {
    return fmt::format("{}, {}", with_rocks, changes);
  };
  add(all.ordinary, "open ground", "");
  add(all.ordinary, "rocks, and two rovers",
      rocks_and(R"("rovers.count": 2, "rovers.finish": [13, 9])"));
  add(all.ordinary, "slopes, two rovers and a finish",
      R"("environment.elevation": {"length_scale": 5, "sd": 1}, "rovers.count": 2,
         "rovers.slope_speed": [[15, 1], [25, 0.4]], "rovers.finish": [13, 9])");

  add(all.tight_budgets, "time for one reading", R"("mission.time_budget": 3)");
  add(all.tight_budgets, "no time for a reading", R"("mission.time_budget": 1)");
  add(all.tight_budgets, "one use", R"("instruments.probe.uses": 1)");
  add(all.tight_budgets, "no use", R"("instruments.probe.uses": 0)");
  add(all.tight_budgets, "a sample budget", R"("mission.sample_budget": 4)");
  add(all.tight_budgets, "readings that cost no time",
      R"("instruments.probe.cost": 0, "mission.time_budget": 30)");
  add(all.tight_budgets, "time only to reach the finish",
      R"("rovers.finish": [13, 0], "mission.time_budget": 13)");
  add(all.tight_budgets, "no tube", rocks_and(R"("instruments.corer.uses": 0)"));
  add(all.tight_budgets, "one tube, and two looks",
      rocks_and(R"("instruments.corer.uses": 1, "instruments.camera.uses": 2)"));
  add(all.tight_budgets, "looks that cost no time", rocks_and(R"("instruments.camera.cost": 0)"));

  add(all.odd_worlds, "two sites", R"("environment.width": 2, "environment.height": 1)");
  add(all.odd_worlds, "one column", R"("environment.width": 1)");
  add(all.odd_worlds, "a closed class", R"("rovers.class_speed": {"class 2": 0})");
  add(all.odd_worlds, "unknown classes",
      R"("environment.classes_known": false, "rovers.class_speed": {"class 2": 0.3})");
  add(all.odd_worlds, "four moves", R"("rovers.moves": 4)");
  add(all.odd_worlds, "an exit",
      R"("rovers.finish": {"x": [13, 13]}, "rovers.finish_required": false)");
  add(all.odd_worlds, "an instrument that reads by itself",
      R"("instruments.probe.every": 2.5, "instruments.probe.cost": 0.5)");
  add(all.odd_worlds, "more rovers than sites",
      R"("environment.width": 2, "environment.height": 2, "rovers.count": 5)");
  add(all.odd_worlds, "a team on Earth", with_team);
  add(all.odd_worlds, "a team on Earth, and rocks", rocks_and(with_team));
  add(all.odd_worlds, "a battery, nights and faults", rocks_and(with_power));
  add(all.odd_worlds, "a discount",
      rocks_and(R"("mission.discount": 0.95, "rovers.moves": 4, "environment.height": 2)"));
  return all;
}

const RegisterConformanceCases registered(RoverPolicy::family, rover_cases);

}  // namespace
}  // namespace sortie
