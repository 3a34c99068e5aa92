// A battery that a generator and the sun fill, and that loads share. Its charge is worked out from
// one change of load to the next, and is never stepped. A copy can be run ahead to see what would
// happen. Energy is in joules.
#pragma once

#include "sim/kernel/windows.hpp"

namespace sortie {

/// By default, nothing draws and nothing runs out.
struct BatteryPlan {
  double capacity = 1;
  double reserve = 0;  ///< That no load may use.
  double generator = 0;
  double idle = 0;         ///< Always drawn, even from the reserve.
  double solar = 0;        ///< The peak of a half sine over each day's light.
  Interval daylight = {};  ///< Of the first day.
  Ticks day = never;
};

/// Something to be done.
struct Demand {
  Ticks duration;
  double watts = 0;
  const Windows* hours = nullptr;  ///< When it may run; null for always.
  bool can_pause = false;          ///< Otherwise it must fit whole.
};

class Battery {
 public:
  /// Full, at time 0. The plan must outlive it.
  explicit Battery(const BatteryPlan& plan)
      : plan_(&plan), charge_(plan.capacity), lowest_(plan.capacity) {}

  Ticks time() const { return time_; }
  double charge() const { return charge_; }
  /// So far. Below 0, it has been emptied.
  double lowest() const { return lowest_; }
  bool was_emptied() const { return lowest_ < -rounding; }
  /// 0 or more if it is full.
  double over_full() const { return charge_ - plan_->capacity + rounding; }
  /// How often a search must look, so as not to miss a turn of the sun.
  Ticks stride() const;

  /// With `watts` on top of the idle draw.
  void run_to(Ticks end, double watts);

  /// How far the charge would stay above the reserve, under one load until `middle` and then
  /// another until `end`. It is 0 or more if the loads keep the reserve.
  double margin(double watts, Ticks middle, double later_watts = 0, Ticks end = {}) const;

  /// When it would be empty with nothing but the idle draw, or `limit` if that is sooner.
  Ticks lasts_until(Ticks limit) const;

  /// The earliest time at which the demand fits its hours and keeps the reserve. For one that can
  /// pause, that is all that its hours leave of it, unless the battery is full first. It is `never`
  /// if that is after `limit`, or the battery empties before.
  Ticks earliest_start(const Demand& demand, Ticks limit) const;
  /// How long the demand can run from now, before its hours end or the reserve is reached.
  Ticks longest_run(const Demand& demand) const;

 private:
  /// Less than a watt draws in a tick.
  static constexpr double rounding = 5e-7;

  /// The charge only rises or only falls from now until the time returned.
  Ticks next_turn(double net_watts) const;
  double sunshine_until(Ticks end) const;
  Ticks start_within(const Demand& demand, Interval hours, Ticks last) const;

  const BatteryPlan* plan_;
  Ticks time_{0};
  double charge_;
  double lowest_;
};

}  // namespace sortie
