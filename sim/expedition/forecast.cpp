#include "sim/expedition/forecast.hpp"

#include <algorithm>
#include <cmath>

#include "sim/expedition/plan.hpp"

namespace sortie {

Forecast::Forecast(const ExpeditionPlan& plan, const Battery& battery, bool waits_for_plans)
    : plan_(&plan), battery_(battery), began_(battery.time()), waits_for_plans_(waits_for_plans) {}

bool Forecast::has_waits() const { return plan_->work.has_limits() || waits_for_plans_; }

bool Forecast::is_over() const {
  return is_stuck_ || clock() > plan_->deadline || battery_.was_emptied();
}

bool Forecast::start(const Demand& demand) {
  const bool can_go_on = demand.can_pause && battery_.longest_run(demand) > Ticks(0);
  const Ticks time = can_go_on ? clock() : battery_.earliest_start(demand, plan_->deadline);
  is_stuck_ |= time == never;
  if (is_stuck_ || time >= plan_end_) return false;
  battery_.run_to(time, 0);
  if (waits_for_plans_ && plan_end_ == never) plan_end_ = time + plan_->plan_length;
  return true;
}

void Forecast::await_next_plan() {
  const Ticks asked = std::min(plan_->relay->passes.from(clock()).start, plan_->deadline);
  wait(plan_->answer_time(asked, plan_->planning_delay.mean) - clock());
  plan_end_ = never;
}

Ticks Forecast::drive_within_plan(Ticks duration) {
  Demand rest = plan_->work.driving(duration, true);
  if (is_unpowered_) rest.watts = 0;
  while (rest.duration > Ticks(0) && !is_over() && start(rest)) {
    const Ticks run = std::min(battery_.longest_run(rest), plan_end_ - clock());
    is_stuck_ |= run == Ticks(0);
    battery_.run_to(clock() + run, rest.watts);
    rest.duration -= run;
  }
  const Ticks driven = duration - rest.duration;
  variance_ += std::pow(plan_->work.slip, 2) * to_seconds(driven) *
               to_seconds(std::min(driven, plan_->driving.longest_step));
  return driven;
}

void Forecast::drive(Ticks duration) {
  is_stuck_ |= duration > plan_->deadline;
  while (!is_over() && (duration -= drive_within_plan(duration)) > Ticks(0) && !is_over())
    await_next_plan();
}

bool Forecast::starts_within_plan(const Instrument& instrument) const {
  return plan_end_ == never ||
         battery_.earliest_start(plan_->work.measuring(instrument), plan_->deadline) < plan_end_;
}

Ticks Forecast::left_of_plan() const {
  return std::max(plan_end_ == never ? plan_->plan_length : plan_end_ - clock(), Ticks(0));
}

void Forecast::measure(const Instrument& instrument) {
  Demand demand = plan_->work.measuring(instrument);
  if (is_unpowered_) demand.watts = 0;
  while (!is_over() && !start(demand) && !is_over()) await_next_plan();
  if (is_over()) return;
  battery_.run_to(clock() + demand.duration, demand.watts);
  variance_ += std::pow(to_seconds(instrument.cost_sd), 2);
}

void Forecast::wait(Ticks duration) {
  if (waits_for_plans_ && plan_end_ == never) plan_end_ = clock() + plan_->plan_length;
  battery_.run_to(std::min(clock() + std::min(duration, longest_time), plan_->deadline + Ticks(1)),
                  0);
}

Ticks Forecast::time() const {
  if (is_over()) return never;
  const std::optional<Faults>& faults = plan_->work.faults;
  if (!faults) return clock();
  const double share = to_seconds(faults->repair.mean) / to_seconds(faults->every);
  const Ticks time =
      clock() + to_ticks(std::min(share * to_seconds(clock() - began_), longest_seconds));
  return time > plan_->deadline ? never : time;
}

double Forecast::charge() const {
  return plan_->work.has_battery ? battery_.charge() / joules_per_watt_hour : HUGE_VAL;
}

bool Forecast::reaches_finish(Ticks drive) const {
  if (drive > plan_->deadline) return false;
  const WorkRules& work = plan_->work;
  const Ticks step = std::min(drive, plan_->driving.longest_step);
  const double variance = variance_ + std::pow(work.slip, 2) * to_seconds(drive) * to_seconds(step);
  drive += to_ticks(std::min(4 * std::sqrt(variance), longest_seconds));
  if (work.driving(drive, true).hours != nullptr) {
    // A step that does not fit before dusk waits for the next day.
    const Ticks light = work.battery.daylight.end - work.battery.daylight.start;
    drive += step * (1 + drive / std::max(light - step, step + Ticks(1)));
  }
  Forecast ahead = *this;
  ahead.waits_for_plans_ = false;
  ahead.plan_end_ = never;
  ahead.drive(drive);
  return ahead.time() <= plan_->deadline - time_in_hand();
}

Ticks Forecast::time_in_hand() const {
  const std::optional<Faults>& faults = plan_->work.faults;
  if (!faults || !plan_->must_finish()) return Ticks(0);
  return std::min(faults->repair.mean + 2 * faults->repair.sd, plan_->deadline / 5);
}

std::array<double, 5> Forecast::state() const {
  return {to_seconds(clock()), battery_.charge(), to_seconds(began_), to_seconds(plan_end_),
          variance_};
}

/// What the battery adds to the time is put down to each activity by the power that it draws. The
/// more it adds, the more of the nights are also put down to power, since charging fills them.
Forecast::Pace Forecast::pace(Ticks leg, std::span<const Instrument* const> instruments,
                              Ticks until) const {
  constexpr int most_rounds = 1000;
  double work = to_seconds(leg);
  const double driving_energy = work * plan_->work.drive_watts;
  double energy = driving_energy;
  for (const Instrument* each : instruments) {
    work += to_seconds(each->cost);
    energy += to_seconds(each->cost) * each->power;
  }
  if (!has_waits() || work == 0) return {};

  const auto round_time = [&](bool is_unpowered) {
    Forecast ahead = *this;
    ahead.is_unpowered_ = is_unpowered;
    for (int rounds = 0; rounds < most_rounds; ++rounds) {
      ahead.drive(leg);
      for (const Instrument* each : instruments) ahead.measure(*each);
      if (ahead.time() > until) return to_seconds(until - clock()) / (rounds + 0.5);
    }
    return to_seconds(ahead.time() - clock()) / most_rounds;
  };
  const double in_light = std::max(round_time(true), work);
  const double whole = energy == 0 ? in_light : std::max(round_time(false), in_light);
  const double for_time = in_light * std::max(in_light / whole, work / in_light / 2);
  Pace pace{.unpowered = for_time / work,
            .per_watt = energy == 0 ? 0 : (whole - for_time) / energy};
  pace.driving = pace.unpowered + pace.per_watt * plan_->work.drive_watts;
  const double measuring = work - to_seconds(leg);
  pace.measuring =
      pace.unpowered + (measuring > 0 ? pace.per_watt * (energy - driving_energy) / measuring : 0);
  return pace;
}

}  // namespace sortie
