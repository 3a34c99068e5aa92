// When a rover's next actions would end, if each took its mean time. It allows for the night, the
// battery and, in the ground mode, the waits between plans. It knows nothing of the radio. Copy one
// to try something out.
#pragma once

#include <array>
#include <span>

#include "sim/expedition/instrument.hpp"
#include "sim/kernel/battery.hpp"

namespace sortie {

struct ExpeditionPlan;

class Forecast {
 public:
  /// The time that passes for each second of driving, and for each of measuring.
  struct Pace {
    double driving = 1;
    double measuring = 1;
    // The same for one instrument.
    double unpowered = 1;
    double per_watt = 0;

    double seconds_of(const Instrument& instrument) const {
      return to_seconds(instrument.cost) * (unpowered + per_watt * instrument.power);
    }
  };

  /// From the battery's time on. The plan must outlive it.
  Forecast(const ExpeditionPlan& plan, const Battery& battery, bool waits_for_plans = false);

  /// If not, every action simply takes its time.
  bool has_waits() const;

  void drive(Ticks duration);
  void measure(const Instrument& instrument);
  void wait(Ticks duration);

  /// With the repairs that are to be expected. It is `never` once the deadline has been passed.
  Ticks time() const;
  /// In watt-hours; infinite without a battery.
  double charge() const;
  /// Whether a finish that is this long a drive away would be reached by the deadline, with time in
  /// hand for slip and for a repair. A rover leaves for a required finish when this would fail.
  bool reaches_finish(Ticks drive) const;

  /// What a required finish keeps for a repair.
  Ticks time_in_hand() const;

  /// Up to a time, for a rover that drives for `leg` and then uses these, again and again.
  Pace pace(Ticks leg, std::span<const Instrument* const> instruments, Ticks until) const;
  /// For a memo: within a scenario, forecasts that agree in this agree in everything.
  std::array<double, 5> state() const;

  // For Earth, which stops at the end of a plan.

  /// Drives for as much of that time as the plan has room for, which it returns.
  Ticks drive_within_plan(Ticks duration);
  bool starts_within_plan(const Instrument& instrument) const;
  Ticks left_of_plan() const;
  // Without repairs.
  bool is_in_time() const { return !is_over(); }
  Ticks clock() const { return battery_.time(); }

 private:
  bool is_over() const;
  /// Waits until the demand can start. False if that is not within the plan, or at all.
  bool start(const Demand& demand);
  void await_next_plan();

  const ExpeditionPlan* plan_;
  Battery battery_;
  Ticks began_;
  bool waits_for_plans_;
  Ticks plan_end_ = never;  ///< A plan's time counts from its first action.
  double variance_ = 0;     ///< Of the time, in seconds squared.
  bool is_stuck_ = false;
  bool is_unpowered_ = false;  ///< Loads draw nothing.
};

}  // namespace sortie
