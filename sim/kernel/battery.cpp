#include "sim/kernel/battery.hpp"

#include <cmath>
#include <numbers>

#include "sim/kernel/first_tick.hpp"

namespace sortie {

Ticks Battery::stride() const {
  return plan_->solar > 0 ? (plan_->daylight.end - plan_->daylight.start) / 24 + Ticks(1) : never;
}

/// The sun makes up for a deficit during a part of the day that is centred on noon.
Ticks Battery::next_turn(double net_watts) const {
  const auto [dawn, dusk] = plan_->daylight;
  const Ticks midnight = time_ / plan_->day * plan_->day;
  const Ticks hour = time_ - midnight;
  if (hour < dawn) return midnight + dawn;
  if (hour >= dusk) return midnight + plan_->day;
  if (net_watts < 0 && net_watts + plan_->solar > 0) {
    const Ticks rise =
        to_ticks(to_seconds(dusk - dawn) * std::asin(-net_watts / plan_->solar) / std::numbers::pi);
    if (hour < dawn + rise) return midnight + dawn + rise;
    if (hour < dusk - rise) return midnight + dusk - rise;
  }
  return midnight + dusk;
}

/// Requires that neither dawn nor dusk lies between now and then.
double Battery::sunshine_until(Ticks end) const {
  const auto [dawn, dusk] = plan_->daylight;
  const Ticks hour = time_ % plan_->day;
  if (hour < dawn || hour >= dusk) return 0;
  const double rate = std::numbers::pi / to_seconds(dusk - dawn);
  const double half = rate * to_seconds(end - time_) / 2;
  return 2 * plan_->solar / rate * std::sin(rate * to_seconds(hour - dawn) + half) * std::sin(half);
}

void Battery::run_to(Ticks end, double watts) {
  const double net = plan_->generator - plan_->idle - watts;
  const bool has_sun = plan_->solar > 0;
  while (time_ < end) {
    const Ticks next = has_sun ? std::min(end, next_turn(net)) : end;
    charge_ += net * to_seconds(next - time_) + (has_sun ? sunshine_until(next) : 0);
    charge_ = std::min(charge_, plan_->capacity);
    lowest_ = std::min(lowest_, charge_);
    time_ = next;
  }
}

double Battery::margin(double watts, Ticks middle, double later_watts, Ticks end) const {
  Battery ahead = *this;
  ahead.lowest_ = charge_;
  ahead.run_to(middle, watts);
  ahead.run_to(end, later_watts);
  return ahead.lowest_ - plan_->reserve + rounding;
}

Ticks Battery::lasts_until(Ticks limit) const {
  const double deficit = plan_->idle - plan_->generator;
  if (deficit * to_seconds(limit - time_) <= charge_) return limit;
  const auto overdrawn = [&](Ticks time) { return -(margin(0, time) + plan_->reserve); };
  return std::clamp(first_tick(overdrawn, time_, limit) - Ticks(1), time_, limit);
}

Ticks Battery::longest_run(const Demand& demand) const {
  Ticks end = time_ + demand.duration;
  if (demand.hours != nullptr) {
    const Interval hours = demand.hours->from(time_);
    end = hours.start > time_ ? time_ : std::min(end, hours.end);
  }
  if (demand.watts == 0 || margin(demand.watts, end) >= 0) return end - time_;
  const auto overdrawn = [&](Ticks time) { return -margin(demand.watts, time); };
  return std::max(first_tick(overdrawn, time_, end) - Ticks(1) - time_, Ticks(0));
}

Ticks Battery::earliest_start(const Demand& demand, Ticks limit) const {
  Battery ahead = *this;
  while (true) {
    const Interval hours =
        demand.hours != nullptr ? demand.hours->from(ahead.time_) : Interval{ahead.time_, never};
    if (hours.start > limit) return never;
    ahead.run_to(hours.start, 0);
    const Ticks needed = demand.can_pause ? Ticks(1) : demand.duration;
    const Ticks last = std::min({hours.end - needed, limit, hours.start + plan_->day});
    const Ticks start = last < hours.start ? never : ahead.start_within(demand, hours, last);
    ahead.run_to(std::min({start, hours.end, hours.start + plan_->day, limit + Ticks(1)}), 0);
    if (ahead.was_emptied()) return never;
    if (start != never) return start;
  }
}

Ticks Battery::start_within(const Demand& demand, Interval hours, Ticks last) const {
  if (demand.watts == 0) return time_;
  const auto margin_at = [&](Ticks time) {
    Battery then = *this;
    then.run_to(time, 0);
    const double margin = then.margin(demand.watts, std::min(time + demand.duration, hours.end));
    return demand.can_pause ? std::max(margin, then.over_full()) : margin;
  };
  if (plan_->solar == 0) {
    // Once it is full, or if it cannot fill, waiting is no help.
    const double surplus = plan_->generator - plan_->idle;
    const double filling =
        surplus > 0 ? std::min((plan_->capacity - charge_) / surplus, longest_seconds) : 0;
    last = std::min(last, time_ + to_ticks(filling) + Ticks(1));
  }
  return first_tick(margin_at, time_, last, stride());
}

}  // namespace sortie
