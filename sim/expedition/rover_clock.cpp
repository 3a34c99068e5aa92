#include "sim/expedition/rover_clock.hpp"

#include <algorithm>
#include <cmath>

#include "sim/kernel/first_tick.hpp"

namespace sortie {
namespace {

Ticks time_to_fault(const Faults& faults, RandomStream& random) {
  const double seconds = -to_seconds(faults.every) * std::log1p(-random.uniform());
  return to_ticks(std::clamp(seconds, 1e-6, longest_seconds));
}

}  // namespace

RoverClock::RoverClock(const ExpeditionPlan& plan, Trial trial, std::uint32_t rover, Engine& engine,
                       Link* link, RoverLog& log, RoverOverview* overview, Tracer tracer)
    : plan_(plan),
      rules_(plan.work),
      has_limits_(rules_.has_limits()),
      trial_(trial),
      rover_(rover),
      engine_(engine),
      link_(link),
      log_(log),
      overview_(overview),
      tracer_(tracer),
      checkpoints_(plan.checkpoints),
      power_checkpoints_(plan.checkpoints),
      battery_(rules_.battery),
      fault_draws_(trial, Purpose("faults"), rover) {
  log_.power_use.lowest = battery_.charge();
  if (rules_.faults) next_fault_ = time_to_fault(*rules_.faults, fault_draws_);
}

Forecast RoverClock::forecast(bool waits_for_plans) const {
  Battery battery = battery_;
  battery.run_to(std::clamp(repaired_, now(), std::max(now(), plan_.deadline)), 0);
  return {plan_, battery, waits_for_plans};
}

void RoverClock::book(Activity activity, double metres) {
  TimeUse& use = log_.time_use;
  if (overview_ != nullptr && now() > use.clock) overview_->spent(activity, {use.clock, now()});
  const auto book_to = [&](Ticks time, double part) {
    use[activity] += time - use.clock;
    use.clock = time;
    use.metres += part;
    metres -= part;
  };
  checkpoints_.pass(now(), [&](Ticks checkpoint) {
    const double share = to_seconds(checkpoint - use.clock) / to_seconds(now() - use.clock);
    book_to(checkpoint, now() > use.clock ? metres * share : metres);
    log_.at_checkpoints.push_back(use);
  });
  book_to(now(), metres);
}

double RoverClock::work_within_limits(const Job& job) {
  if (job.duration == Ticks(0) && job.demand.can_pause) return is_lost() ? 0 : 1;
  if (!job.demand.can_pause && !wait_to_start(job.demand)) return 0;
  last_start_ = now();
  Demand rest = job.demand;
  rest.duration = job.duration;
  rest.can_pause = true;
  const double metres_per_tick = job.metres > 0 ? job.metres / job.duration.count() : 0;
  while (rest.duration > Ticks(0) && !is_lost() && now() < plan_.deadline) {
    Ticks run = battery_.longest_run(rest);
    if (run == Ticks(0) && wait_to_start(rest)) run = battery_.longest_run(rest);
    if (run == Ticks(0)) break;
    rest.duration -= pass({job.activity, now() + run, rest.watts, metres_per_tick});
  }
  if (rest.duration == Ticks(0)) return 1;
  return to_seconds(job.duration - rest.duration) / to_seconds(job.duration);
}

/// The radio or a fault may put the start off again.
bool RoverClock::wait_to_start(const Demand& demand) {
  const Ticks needed = demand.can_pause ? Ticks(1) : demand.duration;
  while (!is_lost()) {
    const Ticks start = battery_.earliest_start(demand, plan_.deadline - needed);
    if (start == never) return false;
    if (start == now() && repaired_ <= now()) return true;
    Stretch wait{Activity::charge_wait, start > now() ? start : repaired_};
    if (demand.hours != nullptr) {
      const Interval day = demand.hours->from(now());
      const Ticks too_late = day.end - needed + Ticks(1);
      const bool is_night = day.start > now() || now() >= too_late;
      if (is_night) wait.activity = Activity::night_wait;
      wait.end = std::min(wait.end, day.start > now() ? day.start : is_night ? day.end : too_late);
    }
    const Ticks since = now();
    pass(wait);
    if (now() == since || repaired_ > since) continue;
    tracer_.record(now(), "wait", [&](Event& event) {
      event.detail = Value::Table{{"for", wait.activity == Activity::night_wait ? "day" : "charge"},
                                  {"since", to_seconds(since)}};
    });
  }
  return false;
}

bool RoverClock::wait_until(Activity activity, Ticks time) {
  if (!has_limits_) {
    engine_.spend(time - now());
    book(activity);
  }
  while (now() < std::min(time, plan_.deadline) && !is_lost()) pass({activity, time});
  return !is_lost();
}

bool RoverClock::wait_for_link(Activity activity, const std::function<bool()>& is_over,
                               Ticks limit) {
  while (!is_over() && !is_lost()) {
    if (now() >= limit) {
      engine_.finish_tick();
      break;
    }
    if (has_limits_) {
      pass({.activity = activity, .end = limit, .watches_link = true});
    } else {
      link_->wait_while_sending(rover_, limit, true);
    }
  }
  book(activity);
  return is_over() && !is_lost();
}

void RoverClock::run_out() {
  is_short_ = nullptr;
  if (!rules_.has_battery && !rules_.faults) return;
  const bool has_finished = log_.finished != never;
  while (now() < plan_.deadline && !is_lost()) {
    const bool has_data = link_ != nullptr && link_->has_piece(rover_);
    if (has_finished && !has_data) return;
    pass({.activity = {}, .end = plan_.deadline, .watches_link = has_finished});
  }
}

Ticks RoverClock::pass(Stretch stretch) {
  const bool is_repairing = now() < repaired_;
  Ticks next = std::min({stretch.end, plan_.deadline, is_repairing ? repaired_ : next_fault_});
  if (is_repairing) {
    stretch.watts = stretch.metres_per_tick = 0;
    if (stretch.activity) stretch.activity = Activity::repair;
  }
  const bool sends = link_ != nullptr && rules_.radio_watts > 0 && run_radio(stretch, next);
  const double watts = stretch.watts + (sends ? rules_.radio_watts : 0);
  const Ticks empty = watts == 0 ? battery_.lasts_until(next) : next;

  const Ticks since = now();
  if (empty > since && (sends || stretch.watches_link)) {
    link_->wait_while_sending(rover_, empty, stretch.watches_link);
  } else {
    engine_.spend(empty - since);
  }

  const auto power_use = [&](const Battery& then) {
    const double drawn = (rules_.battery.idle + watts) * to_seconds(then.time() - since);
    return PowerUse{log_.power_use.used + drawn, std::max(then.lowest(), 0.0)};
  };
  power_checkpoints_.pass(now(), [&](Ticks checkpoint) {
    Battery then = battery_;
    then.run_to(checkpoint, watts);
    log_.power_at_checkpoints.push_back(power_use(then));
  });
  if (overview_ != nullptr) overview_->drew(battery_, {since, now()}, watts, sends);
  battery_.run_to(now(), watts);
  log_.power_use = power_use(battery_);
  if (stretch.activity) book(*stretch.activity, stretch.metres_per_tick * (now() - since).count());

  if (now() == empty && empty < next) lose("an empty battery");
  if (now() == next_fault_ && !is_lost()) meet_faults();
  return is_repairing ? Ticks(0) : now() - since;
}

/// It sends while that leaves the stretch all that it needs above the reserve. Once it has had to
/// pause, it waits until it can end its piece or the pass, or until the battery is full.
bool RoverClock::run_radio(const Stretch& stretch, Ticks& next) {
  if (!link_->has_piece(rover_)) return false;
  const Interval pass = plan_.relay->passes.from(now());
  next = std::min(next, pass.start > now() ? pass.start : pass.end);
  if (pass.start > now()) return false;

  const double both = stretch.watts + rules_.radio_watts;
  const Ticks work_end = stretch.watts > 0 ? stretch.end : Ticks(0);
  const auto margin = [&](const Battery& from, Ticks until) {
    return from.margin(both, until, stretch.watts, work_end);
  };
  const auto readiness = [&](Ticks time) {
    Battery then = battery_;
    then.run_to(time, stretch.watts);
    const Ticks wanted =
        std::min({time + link_->longest_for_piece(rover_), pass.end, plan_.deadline});
    return std::max(margin(then, wanted),
                    std::min(then.over_full(), margin(then, time + Ticks(1))));
  };

  const bool saves_power = is_short_ && is_short_();
  if (!saves_power && (!link_->is_paused(rover_) || readiness(now()) >= 0)) {
    const auto overdrawn = [&](Ticks until) { return -margin(battery_, until); };
    const Ticks stop = std::min(first_tick(overdrawn, now(), next) - Ticks(1), next);
    if (stop > now()) {
      link_->set_paused(rover_, false);
      next = stop;
      // It asks again before it has drawn much.
      const double brief = std::clamp(rules_.battery.capacity / 20 / rules_.radio_watts, 1.0, 1e6);
      if (is_short_) next = std::min(next, now() + to_ticks(brief));
      return link_->has_piece(rover_);
    }
  }
  link_->set_paused(rover_, true);
  if (!saves_power)
    next = std::min(next, first_tick(readiness, now() + Ticks(1), next, battery_.stride()));
  return false;
}

void RoverClock::meet_faults() {
  const Faults& faults = *rules_.faults;
  if (fault_draws_.uniform() < faults.fatal) return lose("a fault");
  const Ticks repair =
      faults.repair.draw({trial_, Purpose("repair").of(std::to_string(faults_++)), rover_});
  tracer_.record(now(), "fault", [&](Event& event) {
    event.detail = Value::Table{{"repair", to_seconds(repair)}};
  });
  repaired_ = now() + repair;
  next_fault_ = repaired_ + time_to_fault(faults, fault_draws_);
}

void RoverClock::lose(const char* cause) {
  log_.lost = now();
  tracer_.record(now(), "lost", [&](Event& event) { event.detail = Value::Table{{"to", cause}}; });
  if (link_ == nullptr) return;
  engine_.finish_tick();
  link_->set_paused(rover_, true);
}

}  // namespace sortie
