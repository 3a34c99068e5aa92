#include "scenarios/worlds/expedition_campaign.hpp"

#include <ranges>
#include <set>

#include <fmt/format.h>

#include "scenarios/worlds/expedition_expectation.hpp"
#include "scenarios/worlds/expedition_retracing.hpp"
#include "sim/config/errors.hpp"
#include "sim/expedition/overview.hpp"
#include "sim/kernel/fibers/fiber_engine.hpp"
#include "sim/kernel/stepped_mission.hpp"

namespace sortie {
namespace {

/// A rover's way since its last measurement.
class Way {
 public:
  void add(Position to, bool is_corner) {
    if (!is_at_corner_) corners_.pop_back();
    if (corners_.empty() || corners_.back() != to) corners_.push_back(to);
    is_at_corner_ = is_corner || corners_.size() == 1;
  }
  bool leads_anywhere() const { return corners_.size() > 1; }
  Position end() const { return corners_.back(); }

  /// A list of [x, y]. The next starts at its end.
  Value take() {
    Value::List places;
    for (const Position at : corners_) places.emplace_back(Value::List{at.x, at.y});
    corners_ = {end()};
    is_at_corner_ = true;
    return places;
  }

 private:
  std::vector<Position> corners_;
  bool is_at_corner_ = true;
};

/// A policy cannot unlearn. So when a reading is not what it was taught, the mission starts again.
class ExpeditionCampaign final : public Campaign, private RealReadings {
 public:
  ExpeditionCampaign(const ExpeditionPlan& plan, const FleetPolicy& policy, Purpose purpose,
                     Trial trial)
      : plan_(plan), policy_(policy), purpose_(purpose), ground_(plan), pasts_(plan.rovers()) {
    ground_.move_to(trial);
  }

  Value ask(const Value& cue) override {
    if (!cue.is_null())
      throw InputError("on a map the policy knows what it can see, and takes no cue");
    while (!is_over_) {
      if (std::exchange(is_stale_, true)) start();
      pick_ = {};
      const bool is_waiting = mission_->resume();
      if (!pick_.is_null()) {
        is_stale_ = false;
        return pick_;
      }
      is_over_ = !is_waiting && is_past_done();
    }
    is_stale_ = false;
    return last_way();
  }

  bool tell(const Value& fields) override {
    const GivenReading given(fields);
    const std::optional<std::size_t> place = pick_named(given);
    const std::vector<RealMeasurement> found = read_measurements(given, plan_, ground_.known());
    for (const RealMeasurement& told : found) {
      const std::size_t at =
          place && all_[*place].instrument == told.instrument ? *place : place_for(told, given);
      if (at == all_.size()) all_.push_back(told);
      is_stale_ |= at != open_ || all_[at].key() != told.key();
      RealMeasurement before = std::exchange(all_[at], told);
      all_[at].values.merge(before.values);
      last_told_ = at;
      pending_.erase(at);
      if (all_[at].values.empty()) pending_.insert(at);
      if (!told.position) all_[at].position = before.position;
      const Position drawn = told.rock ? ground_.rocks()[*told.rock].position : *told.position;
      earlier_.insert(earlier_.end(), {drawn.x, drawn.y});
    }
    expectation_.reset();
    if (is_stale_) {
      is_over_ = false;
      for (Past& past : pasts_) past.has_strayed = false;
    }
    return !found.empty() && !found.front().values.empty();
  }

  bool is_over() const override {
    return is_over_ && std::ranges::none_of(ways_, &Way::leads_anywhere);
  }
  std::vector<std::string> pick_fields() const override {
    return {"order", "rover", "time", "x", "y", "instrument", "rock", "route"};
  }
  std::vector<std::string> reading_fields() const override { return measurement_fields(plan_); }
  std::string coordinate_system() const override { return plan_.map->coordinate_system; }

  std::vector<std::string> notes() const override {
    std::vector<std::string> lines = plan_.map->notes;
    const TerrainEnvironment::Variation& varies = plan_.map->varies;
    if (varies.elevation || varies.classes || ground_.terrain().origin != Position() ||
        plan_.rocks.count > 0)
      lines.push_back(
          fmt::format("the scenario draws its ground for each trial; this is trial {}'s",
                      ground_.trial().index));
    if (plan_.starts.empty())
      lines.emplace_back("rovers.start is not given, so the start is the simulation's own");
    if (std::ranges::any_of(pasts_, &Past::has_strayed))
      lines.emplace_back(
          "the readings are not just those that the policy would have taken; it goes on from them");
    return lines;
  }

  Value preview() const override {
    Ground ground(plan_);
    ground.move_to(ground_.trial());
    Value preview = expedition_preview(plan_, ground);
    preview.field("earlier") = earlier_;
    return preview;
  }

 private:
  /// Of a pick of its own, to which the reading refers by its `order`.
  std::optional<std::size_t> pick_named(const GivenReading& given) const {
    const Value order = given["order"].value();
    if (!order.is<double>() || !picked_.contains(order.number())) return std::nullopt;
    const auto place = static_cast<std::size_t>(order.number()) - 1;
    if (!all_[place].values.empty()) throw InputError("that pick has a reading already");
    return place;
  }

  /// The last, if this row has its next layer; or a pending measurement of that spot; or a new one.
  std::size_t place_for(const RealMeasurement& told, const GivenReading& given) const {
    if (told.values.empty()) return all_.size();
    if (given.has("layer") && last_told_ && all_[*last_told_].key() == told.key() &&
        !all_[*last_told_].values.contains(told.values.begin()->first)) {
      return *last_told_;
    }
    const auto pending =
        std::ranges::find(pending_, told.key(), [&](auto place) { return all_[place].key(); });
    return pending != pending_.end() ? *pending : all_.size();
  }

  void start() {
    mission_.reset();
    open_.reset();
    expectation_.reset();
    ways_.assign(plan_.rovers(), {});
    for (Past& past : pasts_) past.ahead.clear();
    for (const RealMeasurement& each : all_) pasts_[each.rover].ahead.push_back(each);
    mission_.emplace([this](SteppedMission& /*self*/) {
      FiberEngine engine;
      run_expedition({plan_, ground_, retracing(policy_, pasts_), purpose_, engine, nullptr, this},
                     log_);
    });
  }

  /// If not, its rovers are marked for another try.
  bool is_past_done() {
    bool is_done = true;
    for (Past& past : pasts_) {
      if (past.ahead.empty()) continue;
      is_done = false;
      const bool chooses = chooses_its_way(policy_);
      if (!std::exchange(past.has_strayed, true) && chooses) continue;
      past.has_strayed = false;
      const Position at = ground_.sites().position(past.ahead.front().site);
      throw InputError(fmt::format(
          "the mission ends before the reading at ({}, {}). {}", at.x, at.y,
          chooses ? "The readings need more time or samples than the scenario's budgets allow"
                  : "It is off the rover's route, or beyond its budgets"));
    }
    return is_done;
  }

  void drove(std::size_t rover, Position to, bool is_corner) override {
    pasts_[rover].site = ground_.sites().nearest(to);
    ways_[rover].add(to, is_corner);
  }

  void measured(std::size_t rover, Position at, Product& sample,
                std::span<double> values) override {
    const Instrument& used = plan_.instruments[sample.instrument];
    RealMeasurement made{rover, sample.instrument, sample.site, {}, at};
    if (used.is_for_rocks()) made.rock = sample.rock;
    ways_[rover].add(at, true);
    Past& past = pasts_[rover];
    if (past.ahead.empty()) {
      open_ = all_.size();
      pending_.insert(all_.size());
      all_.push_back(made);
      picked_.insert(all_.size());
      pick_ =
          row(rover, sample.made, all_.size(), used.name, made.rock ? Value(*made.rock) : Value());
      mission_->suspend();
      return fill(all_[*std::exchange(open_, std::nullopt)], sample, values);
    }
    if (const auto real = std::ranges::find(past.ahead, made.key(), &RealMeasurement::key);
        real != past.ahead.end()) {
      ways_[rover].take();
      fill(*real, sample, values);
      past.ahead.erase(real);
    } else if (past.has_strayed || !chooses_its_way(policy_)) {
      sample.has_outcome = false;
      std::ranges::fill(values, missing);
    } else {
      past.has_strayed = true;
      mission_->suspend();  // For good.
    }
  }

  void fill(const RealMeasurement& real, Product& sample, std::span<double> values) {
    const auto value_of = [&](std::size_t thing, const auto& expect) -> double {
      if (const auto found = real.values.find(thing); found != real.values.end())
        return found->second;
      if (!real.values.empty()) return missing;
      if (!expectation_) expectation_.emplace(plan_, ground_, all_);
      return expect(*expectation_);
    };
    const Instrument& used = plan_.instruments[sample.instrument];
    if (sample.has_outcome) {
      const double outcome =
          value_of(Reading::outcome, [&](Expectation& of) { return of.outcome(sample.label); });
      sample.has_outcome = !std::isnan(outcome);
      sample.success = outcome == 1;
    }
    for (const auto [layer, value] : std::views::zip(used.layers, values))
      value = value_of(layer, [&](Expectation& of) { return of.of_layer(layer, sample.site); });
    if (used.reads_rocks)
      values[1] =
          value_of(Reading::rock_kind, [&](Expectation& of) { return of.rock_kind(sample.rock); });
  }

  /// Of the next rover that went on to a finish.
  Value last_way() {
    const std::size_t rover = std::ranges::find_if(ways_, &Way::leads_anywhere) - ways_.begin();
    return rover < ways_.size() ? row(rover, log_.rovers[rover].time_use.clock, {}, {}, {})
                                : Value();
  }

  Value row(std::size_t rover, Ticks time, const Value& order, const Value& instrument,
            const Value& rock) {
    const Position at = ways_[rover].end();
    return Value::Table{{"order", order},
                        {"rover", rover + 1},
                        {"time", to_seconds(time)},
                        {"x", at.x},
                        {"y", at.y},
                        {"instrument", instrument},
                        {"rock", rock},
                        {"route", ways_[rover].take()}};
  }

  const ExpeditionPlan& plan_;
  const FleetPolicy& policy_;
  Purpose purpose_;
  Ground ground_;
  std::vector<RealMeasurement> all_;  ///< In the order in which they were picked or told of.
  std::set<double> picked_;           ///< The `order` of each of its own.
  std::set<std::size_t> pending_;     ///< Places in `all_`.
  std::optional<std::size_t> last_told_;
  Value::List earlier_;
  bool is_stale_ = true;
  bool is_over_ = false;
  // Of the present mission.
  std::vector<Past> pasts_;
  std::vector<Way> ways_;
  std::optional<Expectation> expectation_;
  std::optional<std::size_t> open_;  ///< The pick at which it waits.
  Value pick_;
  ExpeditionLog log_;
  std::optional<SteppedMission> mission_;  ///< Last, so that it is unwound first.
};

}  // namespace

std::unique_ptr<Campaign> make_expedition_campaign(const ExpeditionPlan& plan,
                                                   const FleetPolicy& policy, Purpose purpose,
                                                   Trial trial) {
  return std::make_unique<ExpeditionCampaign>(plan, policy, purpose, trial);
}

}  // namespace sortie
