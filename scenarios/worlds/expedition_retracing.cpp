#include "scenarios/worlds/expedition_retracing.hpp"

#include <ranges>
#include <set>

#include "sim/expedition/obstacles.hpp"

namespace sortie {
namespace {

constexpr int most_refusals = 100;

class RetracingFollower final : public TransectPolicy {
 public:
  RetracingFollower(const PolicyMaker<TransectPolicy>& maker, const Briefing& briefing,
                    const Past& past)
      : policy_(maker.make(briefing)), past_(past) {}

  Decision decide(const Encounter& encounter, const Situation& situation) override {
    const Decision decision = policy_->decide(encounter, situation);
    return past_.ahead.empty()
               ? decision
               : Decision{std::ranges::contains(past_.ahead, past_.site, &RealMeasurement::site)};
  }

  void learn(const Outcome& outcome) override { policy_->learn(outcome); }

 private:
  std::unique_ptr<TransectPolicy> policy_;
  const Past& past_;
};

class RetracingRover final : public RoverPolicy {
 public:
  RetracingRover(const PolicyMaker<RoverPolicy>& maker, const Briefing& briefing, const Past& past)
      : maker_(maker),
        briefing_(briefing),
        sites_(briefing.map.sites()),
        policy_(maker.make(briefing)),
        past_(past) {
    if (past.has_strayed) unvisited_.assign_range(past.ahead);
  }

  Action act(const RoverView& view) override {
    for (int refusals = 0; refusals < most_refusals;) {
      if (const std::optional<Action> action = follow_script(view)) return *action;
      const Action action = held_ ? *std::exchange(held_, std::nullopt) : policy_->act(view);
      if (is_dealt_with(action)) continue;
      // What it had meant to do may since have been done, or used up.
      if (!past_.has_strayed ||
          obstacle(with_rock(action, briefing_, view), briefing_, view).empty())
        return action;
      ++refusals;
    }
    return Stop();
  }

  void learn(const Reading& reading) override {
    Reading told = reading;
    if (reading.rover == briefing_.rover && unchosen_.contains(reading.site))
      told.rover = briefing_.starts.size();
    policy_->learn(told);
  }

 private:
  std::optional<Action> follow_script(const RoverView& view) {
    // An instrument that reads by itself may have made one on the way.
    const auto is_made = [&](const RealMeasurement& each) {
      return !std::ranges::contains(past_.ahead, each.key(), &RealMeasurement::key);
    };
    while (!script_.empty() && is_made(script_.front())) {
      script_.pop_front();
      has_set_out_ = false;
    }
    if (script_.empty()) return std::nullopt;
    const RealMeasurement next = script_.front();
    const Position goal = place_of(next, view);
    if (!std::exchange(has_set_out_, true) && goal != view.position) return Drive(goal.x, goal.y);
    script_.pop_front();
    has_set_out_ = false;
    return Measure(next.instrument, next.rock);
  }

  Position place_of(const RealMeasurement& measurement, const RoverView& view) const {
    if (!measurement.rock) return *measurement.position;
    const Instrument& used = briefing_.instruments[measurement.instrument];
    const Position rock = briefing_.map.rocks()[*measurement.rock].position;
    if (used.collects) return rock;
    return measurement.position.value_or(
        sites_.metres_between(view.position, rock) <= used.range ? view.position : rock);
  }

  /// Whether the real past takes the place of that action.
  bool is_dealt_with(const Action& action) {
    const auto* measure = std::get_if<Measure>(&action);
    if (measure != nullptr && measures_to_skip_ > 0 &&
        !briefing_.instruments[measure->instrument].is_for_rocks()) {
      --measures_to_skip_;
      return true;
    }
    measures_to_skip_ = 0;
    if (const auto* drive = std::get_if<Drive>(&action)) {
      const bool is_retraced = !unvisited_.empty();
      if (const std::vector stop = take_stop_near(*drive, is_retraced ? unvisited_ : unclaimed_);
          !stop.empty()) {
        if (is_retraced) script_.append_range(stop);
        has_followed_ = true;
        measures_to_skip_ = briefing_.instruments.size();
        return true;
      }
    }
    if (unvisited_.empty() || (std::holds_alternative<Wait>(action) && has_followed_)) return false;
    // A policy that has had no say does best to make its plan once it knows all this.
    if (has_followed_) {
      if (measure == nullptr) held_ = action;
    } else {
      policy_ = maker_.make(briefing_);
    }
    script_.append_range(unvisited_);
    unchosen_.insert_range(std::views::transform(unvisited_, &RealMeasurement::site));
    unclaimed_ = std::exchange(unvisited_, {});
    return true;
  }

  /// The measurements at the nearest site, if it is as near as a slip of the wheels or of a fix.
  std::vector<RealMeasurement> take_stop_near(Drive goal, std::vector<RealMeasurement>& all) const {
    const Position aim = sites_.position(sites_.nearest({goal.x, goal.y}));
    const auto metres = [&](const RealMeasurement& each) {
      return each.rock ? HUGE_VAL : sites_.metres_between(aim, sites_.position(each.site));
    };
    const double cell = std::max(sites_.grid.x.metres, sites_.grid.y.metres);
    const double near = sites_.is_scattered() ? 0 : std::max(1.5 * cell, sites_.longer_side() / 40);
    const auto first = std::ranges::min_element(all, {}, metres);
    if (first == all.end() || metres(*first) > near) return {};
    const auto end =
        std::find_if(first, all.end(), [&](auto& each) { return each.site != first->site; });
    std::vector<RealMeasurement> stop(first, end);
    all.erase(first, end);
    return stop;
  }

  const PolicyMaker<RoverPolicy>& maker_;
  RoverBriefing briefing_;
  const Sites& sites_;
  std::unique_ptr<RoverPolicy> policy_;
  const Past& past_;
  std::vector<RealMeasurement> unvisited_;
  std::deque<RealMeasurement> script_;  ///< What the rover does before the policy is asked again.
  std::vector<RealMeasurement> unclaimed_;  ///< Made unasked. A later stop close by is left out.
  std::set<std::uint32_t> unchosen_;        ///< The sites of those.
  std::optional<Action> held_;
  std::size_t measures_to_skip_ = 0;
  bool has_set_out_ = false;
  bool has_followed_ = false;
};

template <class Retracing, class Interface = Retracing::Interface>
class RetracingMaker final : public PolicyMaker<Interface> {
 public:
  RetracingMaker(const PolicyMaker<Interface>& maker, std::span<const Past> pasts)
      : maker_(maker), pasts_(pasts) {}

  /// Rovers start in order.
  std::unique_ptr<Interface> make(const Interface::Briefing& briefing) const override {
    return std::make_unique<Retracing>(maker_, briefing, pasts_[made_++]);
  }

 private:
  const PolicyMaker<Interface>& maker_;
  std::span<const Past> pasts_;
  mutable std::size_t made_ = 0;
};

}  // namespace

FleetPolicy retracing(const FleetPolicy& policy, std::span<const Past> pasts) {
  if (const auto* follower =
          std::get_if<std::shared_ptr<const PolicyMaker<TransectPolicy>>>(&policy))
    return std::make_shared<const RetracingMaker<RetracingFollower>>(**follower, pasts);
  return std::make_shared<const RetracingMaker<RetracingRover>>(
      *std::get<std::shared_ptr<const PolicyMaker<RoverPolicy>>>(policy), pasts);
}

}  // namespace sortie
