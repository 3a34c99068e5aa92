// What keeps a rover from working round the clock, and what makes its time uncertain.
#pragma once

#include <optional>

#include "sim/expedition/instrument.hpp"
#include "sim/kernel/battery.hpp"
#include "sim/random_duration.hpp"

namespace sortie {

constexpr double joules_per_watt_hour = 3600;

struct Faults {
  Ticks every;  ///< The mean time from one repair to the next fault.
  RandomDuration repair;
  double fatal;  ///< The chance that a fault loses the rover.
};

struct WorkRules {
  BatteryPlan battery;
  bool has_battery = false;
  double drive_watts = 0;
  double radio_watts = 0;
  std::optional<Windows> daylight;  ///< Only if there is a night.
  bool drives_at_night = true;
  double slip = 0;  ///< The relative standard deviation of a step's time.
  std::optional<Faults> faults;

  /// Whether a rover may ever have to wait, or be lost.
  bool has_limits() const { return has_battery || daylight || faults; }

  Demand driving(Ticks duration, bool can_pause) const {
    return {duration, drive_watts, daylight && !drives_at_night ? &*daylight : nullptr, can_pause};
  }
  Demand measuring(const Instrument& instrument) const {
    return {instrument.cost, instrument.power,
            daylight && instrument.needs_daylight ? &*daylight : nullptr};
  }
};

}  // namespace sortie
