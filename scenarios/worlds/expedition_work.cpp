#include "scenarios/worlds/expedition_work.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "scenarios/worlds/expedition_options.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

/// Of days, and of faults, in one rover's mission.
constexpr std::int64_t most_rounds = 1'000'000;

void read_power(Settings& settings, const ExpeditionMission& mission, WorkRules& work) {
  const Section table = settings.section("power");
  if (table.value().is_null()) return;
  const auto power = settings.options<PowerOptions>("power");
  if (power->solar > 0 && !mission.daylight) table["solar"].fail("needs mission.daylight");
  work.has_battery = true;
  work.battery.capacity = power->battery * joules_per_watt_hour;
  work.battery.reserve = power->reserve * work.battery.capacity;
  work.battery.generator = power->generator;
  work.battery.solar = power->solar;
  work.battery.idle = power->idle;
  work.drive_watts = power->drive;
  work.radio_watts = power->radio;
}

/// It is tried from a full battery, and centred on noon.
void check_fits(Settings& settings, const WorkRules& work, const Demand& demand,
                const std::string& what) {
  const auto [dawn, dusk] = work.battery.daylight;
  if (demand.hours != nullptr && demand.duration > dusk - dawn) {
    settings.section("mission")["daylight"].fail(
        fmt::format("lasts {}, which is too short for {}: that takes {}", readable(dusk - dawn),
                    what, readable(demand.duration)));
  }
  if (demand.watts == 0) return;
  const BatteryPlan& plan = work.battery;
  const Ticks lead = std::max((demand.duration - (dusk - dawn)) / 2, Ticks(0)) % plan.day;
  const Ticks start = dawn + std::max((dusk - dawn - demand.duration) / 2, -lead) + plan.day;
  Battery battery(plan);
  battery.run_to(plan.solar > 0 ? start : Ticks(0), -plan.idle);
  const double margin = battery.margin(demand.watts, battery.time() + demand.duration);
  if (margin >= 0) return;
  const double usable = plan.capacity - plan.reserve;
  settings.section("power")["battery"].fail(
      fmt::format("can never afford {}: that needs {:.4g} Wh, and a full battery has {:.4g} Wh "
                  "above its reserve",
                  what, (usable - margin) / joules_per_watt_hour, usable / joules_per_watt_hour));
}

}  // namespace

void PowerOptions::declare(Declarations& options) {
  const auto add_watts = [&](const char* name, double& field, const char* help) {
    options.add(name, field, help)
        .between(0, most_watts)
        .in_units("W")
        .in_words(std::string(name) + " power");
  };
  options.add("battery", battery, "What each rover's battery holds. It starts full.")
      .required()
      .above(0)
      .at_most(1e7)
      .in_units("Wh");
  options.add("reserve", reserve, "The share of that which no action may use.")
      .at_least(0)
      .below(1);
  add_watts("generator", generator, "What it gains, day and night.");
  add_watts("solar", solar,
            "What it gains at noon. That rises and falls as half a sine over mission.daylight.");
  add_watts("idle", idle, "What is always drawn.");
  add_watts("drive", drive, "What driving draws on top of that.");
  add_watts("radio", radio, "What sending draws on top of that.");
}

void read_work_rules(Settings& settings, ExpeditionPlan& plan) {
  const auto mission = settings.options<ExpeditionMission>("mission");
  const auto rovers = settings.options<RoverOptions>("rovers");
  const auto check_rounds = [&](const Section& at, Ticks length, const char* noun) {
    if (plan.deadline / length <= most_rounds) return;
    at.fail(fmt::format("gives {} in one mission; the limit is {}",
                        counted(plan.deadline / length, noun), counted(most_rounds, noun)));
  };
  WorkRules& work = plan.work;
  work.battery.day = mission->day;
  if (mission->daylight) {
    check_rounds(settings.section("mission")["day"], mission->day, "day");
    const Interval light{mission->daylight->front(), mission->daylight->back()};
    work.battery.daylight = light;
    if (light.end - light.start < mission->day) work.daylight = Windows({light}, mission->day);
  }
  work.drives_at_night = rovers->drives_at_night.value_or(false);
  work.slip = rovers->slip;
  if (const auto& faults = rovers->faults) {
    check_rounds(settings.section("rovers")["faults"]["every"], faults->every, "fault");
    work.faults = {faults->every, faults->repair, faults->fatal};
  }
  read_power(settings, *mission, work);
  for (Instrument& instrument : plan.instruments) {
    if (!work.has_battery) instrument.power = 0;
    if (instrument.uses == 0) continue;
    check_fits(settings, work, work.measuring(instrument),
               fmt::format("one use of `{}`", instrument.name));
  }
}

void check_steps_fit(Settings& settings, const ExpeditionPlan& plan) {
  check_fits(settings, plan.work, plan.work.driving(plan.driving.longest_step, false),
             "one step at the slowest speed");
}

}  // namespace sortie
