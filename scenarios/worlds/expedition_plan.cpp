#include "scenarios/worlds/expedition_plan.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "environments/class_lists.hpp"
#include "scenarios/worlds/expedition_options.hpp"
#include "scenarios/worlds/transect_scoring.hpp"
#include "sim/config/errors.hpp"
#include "sim/expedition/route.hpp"
#include "sim/raster/scan.hpp"
#include "sim/transect/course.hpp"

namespace sortie {
namespace {

// In one mission, of all rovers together. Samples and requests stay in memory until it ends.
constexpr std::int64_t most_products = 10'000'000;
constexpr std::int64_t most_passes = 1'000'000;

std::vector<MapCell> read_waypoints(const Section& list, const TerrainEnvironment& map) {
  if (!list.value().is<Value::List>() || list.value().list().empty()) {
    list.expected("a list of waypoints, such as [[0, 0], [20, 5]]");
  }
  std::vector<MapCell> cells;
  for (std::size_t i = 0; i < list.value().list().size(); ++i) {
    const Section point = list.item(i);
    const Value& place = point.value();
    if (!place.is<Value::List>() || place.list().size() != 2 || !place.list()[0].is<double>() ||
        !place.list()[1].is<double>()) {
      point.expected("a waypoint, as [x, y]");
    }
    const std::optional<MapCell> cell =
        map.grid.cell_at(place.list()[0].number(), place.list()[1].number());
    if (!cell) {
      point.expected(fmt::format("a waypoint on the map, with x {} and y {}", map.grid.x.extent(),
                                 map.grid.y.extent()));
    }
    if (!map.is_mapped(*cell)) point.expected("a waypoint on the map, which has no cell there");
    cells.push_back(*cell);
  }
  return cells;
}

std::vector<std::vector<MapCell>> read_given_routes(const Section& given,
                                                    const TerrainEnvironment& map) {
  const auto is_filled_list = [](const Value& v) {
    return v.is<Value::List>() && !v.list().empty();
  };
  const Value& value = given.value();
  std::vector<std::vector<MapCell>> routes;
  if (is_filled_list(value) && is_filled_list(value.list()[0]) &&
      value.list()[0].list()[0].is<Value::List>()) {
    for (std::size_t i = 0; i < value.list().size(); ++i) {
      routes.push_back(read_waypoints(given.item(i), map));
    }
  } else {
    routes.push_back(read_waypoints(given, map));
  }
  return routes;
}

/// Waypoints that no rover follows are checked too. They let a sweep vary the count or the route.
std::vector<std::vector<MapCell>> read_routes(const RoverOptions& rovers, const Section& table,
                                              const TerrainEnvironment& map) {
  const std::string pattern = rovers.pattern();
  std::vector<std::vector<MapCell>> routes;
  if (pattern == "waypoints" || !rovers.waypoints.is_null()) {
    routes = read_given_routes(table["waypoints"], map);
  }
  if (pattern != "waypoints") {
    routes.clear();
  } else if (routes.size() < rovers.count) {
    table["waypoints"].fail(fmt::format("has {} for {}; give a list of waypoints for each",
                                        counted(routes.size(), "route"),
                                        counted(rovers.count, "rover")));
  }
  routes.resize(rovers.count);
  for (std::size_t i = 0; pattern == "survey" && i < routes.size(); ++i) {
    routes[i] = survey_route(map, {rovers.line_spacing, rovers.count}, i);
  }
  return routes;
}

std::array<Ticks, 3> crossing_at(const Section& speed, const MapGrid& grid) {
  Option allowed;
  OptionType<double>::shape(allowed);
  const double metres_per_second = read_scalar(speed, allowed.above(0)).number();
  const auto time_for = [&](double metres) {
    const double seconds = metres / metres_per_second;
    if (seconds >= 1e-6 && seconds <= longest_seconds) return to_ticks(seconds);
    speed.expected(fmt::format("a speed at which a step of {:.4g} m takes from 1 µs to {}", metres,
                               readable(longest_time)));
  };
  const double x = grid.x.metres;
  const double y = grid.y.metres;
  return {time_for(x), time_for(y), time_for(std::sqrt(x * x + y * y))};
}

std::vector<std::array<Ticks, 3>> read_crossings(const RoverOptions& rovers, const Section& table,
                                                 const TerrainEnvironment& map) {
  std::vector times(map.classes.size() + 1, crossing_at(table["speed"], map.grid));
  if (rovers.class_speed.is_null()) return times;
  for (const Value::Field& field : rovers.class_speed.table()) {
    const Section speed = table["class_speed"][field.key];
    times[find_class(speed, field.key, map.classes)] = crossing_at(speed, map.grid);
  }
  return times;
}

void read_mission(Settings& settings, ExpeditionPlan& plan) {
  const auto mission = settings.options<ExpeditionMission>("mission");
  plan.deadline = mission->time_budget.value_or(Ticks(0));
  plan.sample_cost = mission->sample_cost;
  plan.sample_budget = mission->sample_budget.value_or(unlimited_samples);
  plan.sample_bytes = mission->sample_bytes;
  if (mission->mode == "shared") plan.mode = OperatingMode::shared;
  if (mission->mode == "ground") plan.mode = OperatingMode::ground;

  const auto analysis = settings.options<TransectAnalysis>("analysis");
  plan.checkpoints = analysis->checkpoints;
  plan.hoeffding_delta = analysis->hoeffding_delta;

  const auto ground = settings.options<GroundOptions>("ground");
  plan.planning_delay = ground->planning_delay;
  plan.request_bytes = ground->request_bytes;
}

void read_rovers(Settings& settings, ExpeditionPlan& plan) {
  const auto rovers = settings.options<RoverOptions>("rovers");
  const Section table = settings.section("rovers");
  plan.routes = read_routes(*rovers, table, *plan.map);
  if (rovers->pattern() == "survey") plan.survey = {rovers->line_spacing, rovers->count};
  plan.repeats_routes = rovers->repeat;
  plan.crossing_times = read_crossings(*rovers, table, *plan.map);
  if (plan.mode != OperatingMode::ground && rovers->processor_speed) {
    plan.decision_time = to_ticks(rovers->decision_work / *rovers->processor_speed);
  }
  plan.storage_bytes = rovers->storage;
  plan.drops_when_full = rovers->when_full == "drop";
}

void read_relay(Settings& settings, ExpeditionPlan& plan) {
  const Section mission = settings.section("mission");
  if (settings.section("relay").value().is_null()) {
    const char* why = "needs a [relay]. Without one, data reach Earth at once";
    if (plan.mode != OperatingMode::onboard) mission["mode"].fail(why);
    if (plan.storage_bytes) settings.section("rovers")["storage"].fail(why);
    return;
  }
  const auto relay = settings.options<RelayOptions>("relay");
  if (plan.sample_bytes == 0) {
    mission["sample_bytes"].expected("at least 1 byte, since samples go through the relay");
  }
  plan.relay = {relay->bandwidth, relay->light_time, relay->schedule()};
  if (const std::int64_t passes = plan.relay->passes.count_before(plan.deadline);
      passes > most_passes) {
    settings.section("relay")["period"].fail(fmt::format("gives {}; the limit is {}",
                                                         counted(passes, "pass", "passes"),
                                                         counted(most_passes, "pass", "passes")));
  }
}

void read_stops(Settings& settings, ExpeditionPlan& plan) {
  const Section table = settings.section("stops");
  if (table.value().is_null()) return;
  const auto options = settings.options<StopOptions>("stops");
  RasterStops& stops = plan.stops.emplace();
  stops.stops_at.resize(plan.map->classes.size());
  for (const std::string& name : options->classes) {
    stops.stops_at[find_class(table["classes"], name, plan.map->classes)] = true;
  }
  stops.scan = options->scan;
  stops.environment = settings.environment_at<RasterEnvironment>({"stops", "environment"});
  stops.scan.check_fits(table, stops.environment->most_points());

  const auto raster = stops.environment->draw({settings.seed(), 0});
  stops.has_one_channel = raster->channels.size() == 1;
  const RasterBriefing briefing = brief(stops.scan, *raster, {{}, Purpose("check")});
  const KeyPath policy{"stops", "policy"};
  if (stops.scan.is_pool()) {
    stops.policy = settings.policy_at<PoolPolicy>(policy, briefing).maker;
  } else {
    stops.policy = settings.policy_at<RasterStreamPolicy>(policy, briefing).maker;
  }

  if (!options->classes.empty() && stops.most_time() > plan.deadline) {
    table.fail(fmt::format("one scan may take {}, so none would start in a mission of {}",
                           readable(stops.most_time()), readable(plan.deadline)));
  }
  stops.point_bytes = options->point_bytes;
  stops.sample_bytes = options->sample_bytes;
  if (stops.most_bytes() > most_product_bytes) {
    table.fail("one scan may make at most " + counted(most_product_bytes, "byte"));
  }
}

void check_storage(const ExpeditionPlan& plan, const Section& storage) {
  const std::int64_t scan = plan.stops ? plan.stops->most_bytes() : 0;
  if (!plan.storage_bytes || *plan.storage_bytes >= plan.sample_bytes + scan) return;
  storage.expected(fmt::format("at least {}, the size of one sample{}",
                               counted(plan.sample_bytes + scan, "byte"),
                               scan > 0 ? " and its scan" : ""));
}

void check_size(const ExpeditionPlan& plan, const Section& time_budget) {
  Ticks step = longest_time;
  for (const auto& times : plan.crossing_times) step = std::min({step, times[0], times[1]});
  const bool asks = plan.mode == OperatingMode::ground;
  const Ticks site =
      step + (asks ? 2 * plan.light_time() + plan.planning_delay : plan.decision_time);

  std::int64_t sites = 0;
  std::int64_t products = 0;
  for (const std::vector<MapCell>& route : plan.routes) {
    std::int64_t own = plan.deadline / site;
    if (!route.empty() && !plan.repeats_routes) own = std::min(own, count_steps(route));
    sites += own;
    products +=
        asks ? own : std::min({own, plan.deadline / (site + plan.sample_cost), plan.sample_budget});
  }
  const auto check = [&](std::int64_t count, std::int64_t most, const char* noun) {
    if (count <= most) return;
    time_budget.fail(fmt::format("allows the rovers {} in one mission; the limit is {}",
                                 counted(count, noun), counted(most, noun)));
  };
  check(sites, most_encounters, "encounter");
  check(products, most_products, asks ? "request" : "sample");
}

}  // namespace

ExpeditionPlan read_expedition_plan(Settings& settings) {
  ExpeditionPlan plan;
  plan.map = settings.environment<TerrainEnvironment>();
  read_mission(settings, plan);
  read_rovers(settings, plan);
  read_relay(settings, plan);
  read_stops(settings, plan);
  check_storage(plan, settings.section("rovers")["storage"]);
  check_size(plan, settings.section("mission")["time_budget"]);
  return plan;
}

}  // namespace sortie
