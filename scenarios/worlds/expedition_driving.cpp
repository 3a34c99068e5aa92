#include "scenarios/worlds/expedition_driving.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "environments/class_lists.hpp"
#include "environments/formats/at_key.hpp"
#include "environments/ranges.hpp"

namespace sortie {
namespace {

Position read_place(const Section& point, const Sites& sites, std::string_view what) {
  const Position at = read_position(point, what);
  if (!sites.holds(at)) point.expected(fmt::format("{} on the map, with {}", what, sites.extent()));
  return at;
}

std::vector<MapCell> read_waypoints(const Section& list, const TerrainEnvironment& map) {
  if (!list.value().is<Value::List>() || list.value().list().empty()) {
    list.expected("a list of waypoints, such as [[0, 0], [20, 5]]");
  }
  std::vector<MapCell> cells;
  for (std::size_t i = 0; i < list.value().list().size(); ++i) {
    const Section point = list.item(i);
    const std::uint32_t site = map.sites.nearest(read_place(point, map.sites, "a waypoint"));
    if (!map.is_mapped(site)) point.expected("a waypoint on the map, which has no cell there");
    cells.push_back(map.sites.cell(site));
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
                                              const TerrainEnvironment& map, std::size_t count) {
  const std::string pattern = rovers.pattern();
  std::vector<std::vector<MapCell>> routes;
  if (pattern == "waypoints" || !rovers.waypoints.is_null()) {
    routes = read_given_routes(table["waypoints"], map);
  }
  if (pattern != "waypoints") {
    routes.clear();
  } else if (routes.size() < count) {
    table["waypoints"].fail(fmt::format("has {} for {}; give a list of waypoints for each",
                                        counted(routes.size(), "route"), counted(count, "rover")));
  }
  routes.resize(count);
  for (std::size_t i = 0; pattern == "survey" && i < routes.size(); ++i) {
    routes[i] = survey_route(map, {rovers.line_spacing, count}, i);
  }
  return routes;
}

Going going_at(const Section& speed, const MapGrid& grid) {
  Option allowed;
  OptionType<double>::shape(allowed);
  const double metres_per_second = read_scalar(speed, allowed.at_least(0)).number();
  if (metres_per_second == 0) return {};
  const auto time_for = [&](double metres) {
    const double seconds = metres / metres_per_second;
    if (seconds >= 1e-6 && seconds <= longest_seconds) return to_ticks(seconds);
    speed.expected(fmt::format("a speed at which a step of {:.4g} m takes from 1 µs to {}", metres,
                               readable(longest_time)));
  };
  const double x = grid.x.metres;
  const double y = grid.y.metres;
  return {metres_per_second, {time_for(x), time_for(y), time_for(std::sqrt(x * x + y * y))}};
}

std::vector<std::pair<double, Going>> read_slopes(const Section& list,
                                                  const TerrainEnvironment& map) {
  if (!map.has_elevation) list.fail("needs an environment.elevation");
  const std::size_t bands = list.value().list().size();
  if (bands == 0 || bands > 100) list.expected("from 1 to 100 pairs of [degrees, speed]");
  std::vector<std::pair<double, Going>> slopes;
  for (std::size_t i = 0; i < bands; ++i) {
    const Section band = list.item(i);
    if (band.value().list().size() != 2) band.expected("[up to this many degrees, speed]");
    const double degrees = band.value().list()[0].number();
    if (degrees > 90 || (i > 0 && degrees <= slopes.back().first))
      band.item(0).expected("a slope of up to 90 degrees, and steeper than the one before");
    slopes.emplace_back(degrees, going_at(band.item(1), map.sites.grid));
  }
  return slopes;
}

DrivingPlan read_speeds(const RoverOptions& rovers, const Section& table,
                        const TerrainEnvironment& map) {
  for (const char* key : {"class_speed", "moves"}) {
    if (map.sites.is_scattered() && !table[key].value().is_null())
      table[key].fail("needs a grid, but the map's sites are scattered");
  }
  DrivingPlan driving{{}, {}, {}, rovers.moves};
  if (rovers.slope_speed) driving.slopes = read_slopes(table["slope_speed"], map);
  const auto speed_of = [](const auto& band) { return band.second.speed; };
  const Going usual = rovers.speed ? going_at(table["speed"], map.sites.grid)
                                   : std::ranges::max(driving.slopes, {}, speed_of).second;
  if (usual.is_closed()) table["slope_speed"].expected("a speed above 0 on some slope");
  driving.classes.assign(map.classes.size() + 1, usual);
  for (std::size_t i = 0; !rovers.class_speed.is_null() && i < rovers.class_speed.table().size();
       ++i) {
    const std::string& name = rovers.class_speed.table()[i].key;
    const Section speed = table["class_speed"][name];
    driving.classes[find_class(speed, name, map.classes)] = going_at(speed, map.sites.grid);
  }
  if (driving.slopes.empty())
    driving.slopes = {{90, std::ranges::max(driving.classes, {}, &Going::speed)}};
  const auto take_in = [&](const Going& going) {
    const auto [across, along, slanted] = going.steps;
    if (going.is_closed()) return;
    driving.longest_step =
        std::max({driving.longest_step, across, along, rovers.moves == 4 ? along : slanted});
  };
  std::ranges::for_each(driving.classes, take_in);
  std::ranges::for_each(std::views::values(driving.slopes), take_in);
  return driving;
}

/// Starts that no rover has are checked too. They let a sweep vary the count.
std::vector<Position> read_starts(const RoverOptions& rovers, const Section& list,
                                  const Sites& sites) {
  if (list.value().is_null()) return {};
  if (!list.value().is<Value::List>() || list.value().list().empty() ||
      list.value().list().size() > 1000) {
    list.expected("an [x, y] for each of up to 1,000 rovers, such as [[0, 0], [20, 5]]");
  }
  std::vector<Position> starts;
  if (!list.value().list().front().is<Value::List>()) {
    starts.push_back(read_place(list, sites, "a start"));
  } else {
    while (starts.size() < list.value().list().size())
      starts.push_back(read_place(list.item(starts.size()), sites, "a start"));
  }
  const std::size_t count = rovers.count.value_or(starts.size());
  if (starts.size() < count) {
    list.fail(fmt::format("has {} for {}; give one for each", counted(starts.size(), "position"),
                          counted(count, "rover")));
  }
  starts.resize(count);
  return starts;
}

Finish read_finish(const RoverOptions& rovers, const Section& at, const Sites& sites) {
  Finish finish{{}, {}, rovers.finish_required};
  const MapGrid& grid = sites.grid;
  if (!at.value().is<Value::Table>()) {
    const Position place = read_place(at, sites, "a finish");
    const MapCell cell{grid.x.nearest(place.x), grid.y.nearest(place.y)};
    finish.area = {place, place};
    finish.cells = {cell, cell};
    return finish;
  }
  const auto ranges = read_options<Ranges>(at);
  if (ranges.x.empty() && ranges.y.empty()) at.expected("a range of x, of y or of both");
  const auto [left, right] = grid.x.within(ranges.low().x, ranges.high().x);
  const auto [bottom, top] = grid.y.within(ranges.low().y, ranges.high().y);
  finish.area = {ranges.low(), ranges.high()};
  finish.cells = {{left, bottom}, {right, top}};
  if (sites.is_scattered() ? !sites.holds(finish.area.nearest(sites.position(sites.size() / 2)))
                           : left > right || bottom > top) {
    at.expected("ranges that hold some of the map, which has " + sites.extent());
  }
  return finish;
}

void check_finish(const ExpeditionPlan& plan, Ground& ground, const Section& at) {
  const Router& router = ground.true_router();
  const auto [first, last] = plan.finish->cells;
  bool is_open = router.is_straight() || !ground.has_fixed_obstacles();
  for (std::int32_t row = first.row; !is_open && row <= last.row; ++row) {
    for (std::int32_t column = first.column; column <= last.column; ++column)
      is_open |= router.speed(ground.sites().grid.index({column, row})) > 0;
  }
  if (!is_open) at.fail("is on closed ground");
  at_key(at, [&] { ground.require_way_to_finish(); });
}

}  // namespace

void read_driving(const RoverOptions& rovers, const Section& table, ExpeditionPlan& plan) {
  const TerrainEnvironment& map = *plan.map;
  plan.starts = read_starts(rovers, table["start"], map.sites);
  const std::size_t count = rovers.count.value_or(std::max<std::size_t>(plan.starts.size(), 1));
  plan.routes = read_routes(rovers, table, map, count);
  if (rovers.pattern() == "survey") plan.survey = {rovers.line_spacing, count};
  plan.repeats_routes = rovers.repeat;
  plan.driving = read_speeds(rovers, table, map);
  plan.rewards.finish_value = rovers.finish_value;
  if (!rovers.finish.is_null()) plan.finish = read_finish(rovers, table["finish"], map.sites);
}

void check_starts(const ExpeditionPlan& plan, Ground& ground, const Section& table) {
  if (ground.has_obstacles()) at_key(table, [&] { ground.starts(); });
  for (std::size_t i = 0; ground.has_obstacles() && i < plan.starts.size(); ++i) {
    const std::uint32_t site = ground.sites().nearest(ground.starts()[i]);
    if (!ground.going(site, ground.terrain().label(site)).is_closed()) continue;
    const Position open = ground.sites().position(ground.nearest_open_site(ground.starts()[i]));
    table["start"].fail(
        fmt::format("({}, {}) is on closed ground. The nearest open place is ({:.10g}, {:.10g})",
                    plan.starts[i].x, plan.starts[i].y, open.x, open.y));
  }
  if (plan.finish) check_finish(plan, ground, table["finish"]);
}

}  // namespace sortie
