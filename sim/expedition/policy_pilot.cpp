#include "sim/expedition/policy_pilot.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "sim/config/errors.hpp"
#include "sim/expedition/obstacles.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

constexpr std::int64_t most_timeless_actions = 1000;
constexpr std::int64_t most_actions = 100'000'000;

/// From the end of one plan to the arrival of the next, over a few rounds.
Ticks planning_cycle(const ExpeditionPlan& plan) {
  if (plan.mode != OperatingMode::ground) return Ticks(0);
  Ticks waited{0};
  std::int64_t rounds = 0;
  for (Ticks time{0}; rounds < 16 && time < plan.deadline; ++rounds) {
    const Ticks asked = std::min(plan.relay->passes.from(time).start, plan.deadline);
    const Ticks heard = std::min(plan.answer_time(asked, plan.planning_delay.mean), plan.deadline);
    waited += heard - time;
    time = heard + plan.plan_length / 4;
  }
  return waited / rounds;
}

}  // namespace

RoverBriefing brief_rover(const ExpeditionPlan& plan, Ground& ground, std::size_t rover,
                          RandomStream random) {
  RoverBriefing briefing{.map = ground.known(),
                         .instruments = plan.instruments,
                         .rover = rover,
                         .starts = ground.starts(),
                         .time_budget = plan.deadline,
                         .decision_time = plan.decision_time,
                         .must_finish = plan.must_finish(),
                         .last_downlink = plan.deadline,
                         .downlink_bytes = HUGE_VAL,
                         .rewards = plan.rewards,
                         .reading_delay = planning_cycle(plan),
                         .memo = ground.memo(),
                         .random = random};
  if (plan.relay) {
    briefing.last_downlink = plan.relay->last_useful;
    briefing.downlink_bytes =
        to_seconds(plan.relay->useful_time) * plan.relay->bandwidth / plan.rovers();
  }
  return briefing;
}

PolicyPilot::PolicyPilot(const Fleet& fleet, Rover& rover, const PolicyMaker<RoverPolicy>& maker,
                         RandomStream random)
    : fleet_(fleet),
      rover_(rover),
      briefing_(brief_rover(fleet.plan, fleet.ground, rover.index(), random)),
      policy_(maker.make(briefing_)) {}

RoverView PolicyPilot::view(bool waits_for_plans) const {
  const Budget& budget = rover_.budget();
  return {rover_.position(),
          rover_.site(),
          class_id_of(rover_.label()),
          rover_.now(),
          budget.time_left(rover_.now()),
          rover_.free_storage(),
          rover_.uses_left(),
          budget.samples_left(),
          others_,
          rover_.forecast(waits_for_plans),
          {},
          &rover_.rocks_tried()};
}

Action PolicyPilot::act() {
  const RoverView now = view(false);
  const Action action = ask(now);
  if (const std::string why = obstacle(action, briefing_, now); !why.empty()) throw InputError(why);
  trace(action);
  return action;
}

Action PolicyPilot::ask(const RoverView& view) {
  check_progress(view.time);
  return with_rock(policy_->act(view), briefing_, view);
}

void PolicyPilot::check_progress(Ticks time) {
  throw_if_interrupted();
  timeless_actions_ = std::exchange(last_time_, time) == time ? timeless_actions_ + 1 : 0;
  if (timeless_actions_ > most_timeless_actions) {
    throw InputError(fmt::format("{} in a row took no time. A policy that is done returns Stop()",
                                 counted(most_timeless_actions, "action")));
  }
  if (++actions_ > most_actions) {
    throw InputError("a rover may take at most " + counted(most_actions, "action"));
  }
}

void PolicyPilot::trace(const Action& action) const {
  rover_.tracer().record(rover_.now(), "decision", [&](Event& event) {
    event.site = rover_.site();
    event.decision = std::array{"drive", "measure", "wait", "stop"}.at(action.index());
    event.set_budget(rover_.budget());
    event.detail = Value::Table{{"x", rover_.position().x}, {"y", rover_.position().y}};
    if (const auto* drive = std::get_if<Drive>(&action))
      event.detail.field("to") = Value::List{drive->x, drive->y};
    if (const auto* measure = std::get_if<Measure>(&action)) {
      event.detail.field("instrument") = briefing_.instruments[measure->instrument].name;
      if (measure->rock) event.detail.field("rock") = *measure->rock;
    }
    if (fleet_.plan.work.has_battery)
      event.detail.field("charge") = rover_.forecast(false).charge();
    if (const auto* wait = std::get_if<Wait>(&action))
      event.detail.field("seconds") = std::min(wait->seconds, longest_seconds);
  });
}

void PolicyPilot::learn(const SentSample& sample, bool is_new) {
  const Product product = fleet_.log.rovers[sample.rover].products[sample.product];
  if (sample.rover != rover_.index()) {
    auto seen = std::ranges::lower_bound(others_, sample.rover, {}, &RoverView::Sighting::rover);
    if (seen == others_.end() || seen->rover != sample.rover) seen = others_.emplace(seen);
    *seen = {sample.rover, product.made, briefing_.map.sites().position(product.site)};
  }
  fleet_.log.each_reading(fleet_.plan, sample.rover, product, [&](const Reading& reading) {
    if (is_new || reading.layer != Reading::outcome) policy_->learn(reading);
  });
}

}  // namespace sortie
