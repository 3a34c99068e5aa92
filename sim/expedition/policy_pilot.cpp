#include "sim/expedition/policy_pilot.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "sim/config/errors.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

constexpr std::int64_t most_timeless_actions = 1000;
constexpr std::int64_t most_actions = 100'000'000;

/// On the ground's side, the mean of a few rounds of request and answer.
Ticks expected_decision_time(const ExpeditionPlan& plan) {
  if (plan.mode != OperatingMode::ground) return plan.decision_time;
  const Ticks work = plan.instruments[plan.sampler()].cost + Ticks(1);
  Ticks time{0};
  std::int64_t rounds = 0;
  for (; rounds < 16 && time < plan.deadline; ++rounds) {
    const Ticks asked = std::min(plan.relay->passes.from(time).start, plan.deadline);
    const Ticks answered = asked + 2 * plan.light_time() + plan.planning_delay;
    time = std::min(plan.relay->passes.from(answered).start, plan.deadline) + work;
  }
  return time / rounds - work;
}

}  // namespace

RoverBriefing brief_rover(const ExpeditionPlan& plan, Ground& ground, std::size_t rover,
                          RandomStream random) {
  RoverBriefing briefing{ground.known(),
                         plan.instruments,
                         rover,
                         ground.starts(),
                         plan.deadline,
                         expected_decision_time(plan),
                         plan.must_finish(),
                         plan.deadline,
                         HUGE_VAL,
                         ground.memo(),
                         random};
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

Action PolicyPilot::act() {
  check_progress();
  const Budget& budget = rover_.budget();
  const Action action =
      policy_->act({rover_.position(), rover_.site(), class_id_of(rover_.label()), rover_.now(),
                    budget.time_left(rover_.now()), rover_.free_storage(), rover_.uses_left(),
                    budget.samples_left(), others_});
  std::visit([this](const auto& each) { this->check(each); }, action);
  trace(action);
  return action;
}

void PolicyPilot::check_progress() {
  throw_if_interrupted();
  timeless_actions_ =
      std::exchange(last_time_, rover_.now()) == rover_.now() ? timeless_actions_ + 1 : 0;
  if (timeless_actions_ > most_timeless_actions) {
    throw InputError(fmt::format("{} in a row took no time. A policy that is done returns Stop()",
                                 counted(most_timeless_actions, "action")));
  }
  if (++actions_ > most_actions) {
    throw InputError("a rover may take at most " + counted(most_actions, "action"));
  }
}

void PolicyPilot::check(const Drive& drive) const {
  const Sites& sites = briefing_.map.sites();
  const auto refuse = [&](std::string_view why) {
    throw InputError(fmt::format("it cannot drive to ({}, {}), {}", drive.x, drive.y, why));
  };
  if (!sites.holds({drive.x, drive.y})) refuse("which is off the map: that has " + sites.extent());
  const Router& router = briefing_.map.router();
  const std::uint32_t island =
      router.is_straight() ? 1 : router.island(sites.nearest({drive.x, drive.y}));
  if (island == 0) refuse("which is closed ground");
  if (island != router.island(rover_.site())) refuse("which closed ground cuts off");
}

void PolicyPilot::check(const Measure& measure) const {
  if (measure.instrument >= briefing_.instruments.size()) {
    throw InputError(fmt::format("it cannot measure with instrument {}: the rover has {}, from 0",
                                 measure.instrument, briefing_.instruments.size()));
  }
  const auto refuse = [&](std::string_view why) {
    throw InputError(fmt::format("it cannot measure with `{}` at ({}, {}): {}",
                                 briefing_.instruments[measure.instrument].name,
                                 rover_.position().x, rover_.position().y, why));
  };
  if (rover_.uses_left()[measure.instrument] == 0) refuse("no uses are left");
  if (!rover_.budget().has_samples()) refuse("mission.sample_budget is spent");
  if (!briefing_.map.can_measure(measure.instrument, rover_.site()))
    refuse("the site has no value to read");
}

void PolicyPilot::check(const Wait& wait) {
  if (!(wait.seconds >= 0)) throw InputError(fmt::format("it cannot wait {} s", wait.seconds));
}

void PolicyPilot::trace(const Action& action) const {
  rover_.tracer().record(rover_.now(), "decision", [&](Event& event) {
    event.site = rover_.site();
    event.decision = std::array{"drive", "measure", "wait", "stop"}.at(action.index());
    event.set_budget(rover_.budget());
    event.detail = Value::Table{{"x", rover_.position().x}, {"y", rover_.position().y}};
    if (const auto* drive = std::get_if<Drive>(&action))
      event.detail.field("to") = Value::List{drive->x, drive->y};
    if (const auto* measure = std::get_if<Measure>(&action))
      event.detail.field("instrument") = briefing_.instruments[measure->instrument].name;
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
