#include "scenarios/worlds/expedition_options.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

std::string in_seconds(Ticks time) { return to_label(to_seconds(time)) + " s"; }

}  // namespace

void ExpeditionMission::declare(Declarations& options) {
  MissionOptions::declare(options);
  options.add("sample_cost", sample_cost,
              "The time to take a sample. Required without [instruments], and their `cost` if they "
              "give none.");
  options.add("sample_bytes", sample_bytes, "The data that a sample makes. A relay needs it.")
      .between(0, most_product_bytes)
      .in_units("bytes")
      .in_words("data per sample");
  options
      .add("mode", mode,
           "Who decides: each rover (onboard), each rover with the others' delivered samples too "
           "(shared), or a team on Earth (ground).")
      .one_of({"onboard", "shared", "ground"});
  options.add("day", day, "From one midnight to the next: by default a sol.").at_least(1);
  options.add("daylight", daylight,
              "[dawn, dusk] of each day. The mission starts at midnight. Else there is no night.");
  options
      .add("discount", discount,
           "The share of science_value that is left after each discount_time.")
      .above(0)
      .at_most(1);
  options.add("discount_time", discount_time, "See `discount`.").above(0);
}

void ExpeditionMission::check(const Section& table) const {
  if (time_budget.value_or(Ticks(0)) == Ticks(0))
    table["time_budget"].expected("a time above 0: the deadline by which data must reach Earth");
  if (daylight &&
      (daylight->size() != 2 || daylight->front() >= daylight->back() || daylight->back() > day)) {
    table["daylight"].expected(fmt::format(
        R"(a dawn and a later dusk within a day of {}, such as ["6h", "18h"])", readable(day)));
  }
}

void FaultOptions::declare(Declarations& options) {
  options.add("every", every, "The mean time from the end of one repair to the next fault.")
      .required()
      .above(0)
      .in_words("time between faults");
  options.add("repair", repair, "How long a fault stops the wheels and instruments.")
      .in_words("repair time");
  options.add("fatal", fatal, "The chance that a fault loses the rover.").between(0, 1);
}

void RoverOptions::declare(Declarations& options) {
  options
      .add("count", count,
           "How many rovers there are: else one, or one for each `start`. Each has "
           "mission.sample_budget to itself.")
      .between(1, 1000)
      .in_words("number of rovers");
  options.add("speed", speed, "Metres per second. Required without `slope_speed`.")
      .above(0)
      .in_units("m/s")
      .in_words("rover speed");
  options
      .add("class_speed", class_speed,
           "Speeds that differ on some classes, as { sand = 0.01 }. A speed of 0 closes a class.")
      .in_units("m/s")
      .in_words("speed on");
  options
      .add("slope_speed", slope_speed,
           "A list of [up to this many degrees, speed]. Steeper cells are closed.")
      .at_least(0);
  options
      .add("moves", moves,
           "4 or 8: the neighbours that a step can enter. Else 8, and on even ground a drive is a "
           "straight line.")
      .between(4, 8);
  options.add("start", start, "An [x, y] for each rover. Else each starts where its route does.");
  options.add("finish", finish,
              "Where each rover must be by the deadline: [x, y], or { x = [a, b], y = [c, d] }.");
  options.add("finish_required", finish_required,
              "If false, a rover need not reach the finish, and entering it ends its mission.");
  options.add("finish_value", finish_value, "What ending at the finish adds to science_value.")
      .between(-1e15, 1e15);
  options
      .add("route", route,
           "For transect policies: sweep a strip of the map each (survey), roam between random "
           "places (random), or follow "
           "`waypoints`. If not given: waypoints where there are any, else survey.")
      .one_of({"survey", "random", "waypoints"});
  options.add("waypoints", waypoints, "A list of [x, y], or one such list for each rover.");
  options
      .add("line_spacing", line_spacing,
           "Rows from one line of a survey to the next. The rows between are driven later.")
      .at_least(1)
      .in_units("rows")
      .in_words("line spacing");
  options.add("repeat", repeat, "At the end of a route, drive back to its start and go on.");
  options.add("decision_work", decision_work, "The operations that one onboard decision takes.")
      .at_least(0)
      .in_units("operations")
      .in_words("work per decision");
  options.add("processor_speed", processor_speed, "Operations per second.")
      .above(0)
      .in_units("operations/s")
      .in_words("processor speed");
  options.add("storage", storage, "Bytes that a rover can hold. Unlimited if not given.")
      .at_least(1)
      .in_units("bytes")
      .in_words("storage");
  options
      .add("when_full", when_full,
           "With no room for a sample, wait for the relay or lose the data.")
      .one_of({"wait", "drop"});
  options.add("drives_at_night", drives_at_night,
              "If not given, false where there is mission.daylight.");
  options.add("slip", slip, "The standard deviation of a step's time, as a share of its mean.")
      .between(0, 10);
  options.add("faults", faults, "Faults that come at random.");
}

void RoverOptions::check(const Section& table) const {
  if (!class_speed.is_null() && !class_speed.is<Value::Table>()) {
    table["class_speed"].expected("a table of speeds by class, such as { sand = 0.01 }");
  }
  if (!speed && !slope_speed) table["speed"].expected("a number above 0, or else `slope_speed`");
  if (moves && moves != 4 && moves != 8) table["moves"].expected("4 or 8");
  if (finish.is_null() && (!finish_required || finish_value != 0))
    table[finish_required ? "finish_value" : "finish_required"].fail("needs a `finish`");
  if (decision_work == 0) return;
  if (!processor_speed) table["decision_work"].fail("needs processor_speed");
  if (decision_work / *processor_speed > longest_seconds) {
    table["decision_work"].fail("a decision would last longer than a mission may, which is " +
                                readable(longest_time));
  }
}

std::string RoverOptions::pattern() const {
  return route.value_or(waypoints.is_null() ? "survey" : "waypoints");
}

void ExpeditionAnalysis::declare(Declarations& options) {
  TransectAnalysis::declare(options);
  options.add("keep_readings", keep_readings,
              "Store the table of readings. If not given: for rover policies, and for all policies "
              "where there are [instruments].");
}

void RelayOptions::Pass::declare(Declarations& options) {
  options.add("start", start, "When the relay comes into view.").required();
  options.add("duration", duration, "How long it stays.").required().above(0);
}

void RelayOptions::declare(Declarations& options) {
  options.add("bandwidth", bandwidth, "Bytes per second, shared equally by the rovers that send.")
      .required()
      .between(1e-3, 1e12)
      .in_units("bytes/s");
  options.add("light_time", light_time, "One way, between the rovers and Earth.")
      .in_words("light time");
  options.add("passes", passes, "When the relay is in view. Always, if not given.");
  options.add("period", period, "The passes repeat after this time. They do not, if not given.")
      .above(0);
}

void RelayOptions::check(const Section& table) const {
  if (!passes) {
    if (period) table["period"].fail("needs `passes` to repeat");
    return;
  }
  if (passes->empty()) {
    table["passes"].expected(
        R"(at least one pass, such as [{ start = "2h", duration = "10min" }])");
  }
  std::vector<std::size_t> order(passes->size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return (*passes)[i].start; });
  const Ticks first_start = (*passes)[order.front()].start;
  Ticks free_from{0};
  for (const std::size_t i : order) {
    const Pass& pass = (*passes)[i];
    if (pass.start < free_from) {
      table["passes"].item(i).fail(
          fmt::format("passes must not overlap, but this one starts at {} and another ends at {}",
                      in_seconds(pass.start), in_seconds(free_from)));
    }
    free_from = pass.start + pass.duration;
    if (period && free_from > first_start + *period) {
      table["passes"].item(i).fail(fmt::format(
          "passes must not overlap, but this one ends at {} and the first comes round again at {}",
          in_seconds(free_from), in_seconds(first_start + *period)));
    }
  }
}

Windows RelayOptions::schedule() const {
  if (!passes) return {};
  std::vector<Interval> intervals;
  for (const Pass& pass : *passes) intervals.push_back({pass.start, pass.start + pass.duration});
  std::ranges::sort(intervals, {}, &Interval::start);
  return {std::move(intervals), period};
}

void GroundOptions::declare(Declarations& options) {
  options.add("planning_delay", planning_delay, "How long the team takes to decide.")
      .in_words("planning delay");
  options
      .add("plan_length", plan_length,
           "How far ahead the team runs a rover policy: by default a sol.")
      .above(0)
      .in_words("plan length");
  options.add("request_bytes", request_bytes, "The data that the team needs about a site.")
      .between(0, most_product_bytes)
      .in_units("bytes")
      .in_words("data per request");
}

void StopOptions::declare(Declarations& options) {
  options.add("classes", classes, "A sample of one of these classes starts a scan.").required();
  scan.declare(options);
  options.add("sample_budget", scan.sample_budget, "Long dwells in one scan.").at_least(0);
  options.add("time_budget", scan.time_budget, "How long one scan may last.");
  options.add("point_bytes", point_bytes, "The data of each point of the quick scan.")
      .between(0, most_product_bytes)
      .in_units("bytes")
      .in_words("data per point");
  options.add("sample_bytes", sample_bytes, "The data of each long dwell.")
      .between(0, most_product_bytes)
      .in_units("bytes")
      .in_words("data per sample");
  options.add("environment", environment, "[stops.environment]: a raster environment, by `type`.")
      .required();
  options.add("policy", policy, "[stops.policy]: a raster policy of this mode, by `type`.")
      .required();
}

void StopOptions::check(const Section& table) const {
  if (!scan.sample_budget && !scan.time_budget)
    table.fail("give time_budget, sample_budget or both");
}

}  // namespace sortie
