#include "sim/expedition/overview.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <string>
#include <utility>

#include "sim/expedition/map_picture.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_points = 6000;  ///< Of routes, and of samples, in the whole fleet.
constexpr std::size_t most_timelines = 8;

void add_place(Position at, Value::List& places) {
  places.emplace_back(at.x);
  places.emplace_back(at.y);
}

Value region_corners(std::span<const MapRegion> regions, const MapGrid& grid) {
  Value::List places;
  for (const auto [first, last] : regions) {
    add_place({grid.x.place(first.column - 0.5), grid.y.place(first.row - 0.5)}, places);
    add_place({grid.x.place(last.column + 0.5), grid.y.place(last.row + 0.5)}, places);
  }
  return places;
}

void list_samples(const ExpeditionPlan& plan, const Sites& sites, const RoverLog& rover,
                  std::size_t stride, Value& overview) {
  for (const char* part : {"successes", "failures", "readings", "undelivered", "stops"})
    overview.field(part) = Value::List{};
  std::size_t samples = 0;
  for (const Product& product : rover.products) {
    if (plan.instruments[product.instrument].is_for_rocks()) continue;
    if (product.kind == Product::sample) ++samples;
    if (product.kind == Product::request || (samples - 1) % stride != 0) continue;
    const char* part = product.kind == Product::raster ? "stops"
                       : !product.has_outcome          ? "readings"
                       : product.success               ? "successes"
                                                       : "failures";
    add_place(sites.position(product.site), overview.field(part).as<Value::List>());
    if (product.kind == Product::sample && product.sent + plan.light_time() > plan.deadline)
      add_place(sites.position(product.site), overview.field("undelivered").as<Value::List>());
  }
  overview.field("sample_stride") = stride;
}

void list_rock_places(const ExpeditionPlan& plan, Ground& ground, const ExpeditionLog& log,
                      std::size_t rover, Value& overview) {
  std::set<std::uint32_t> seen;
  Value::List looked;
  Value::List taken;
  for (const Product& product : log.rovers[rover].products) {
    const Instrument& used = plan.instruments[product.instrument];
    if (product.kind == Product::sample && used.only_looks() && seen.insert(product.rock).second)
      add_place(ground.rocks()[product.rock].position, looked);
  }
  for (const CollectedRock& each : log.collected) {
    if (each.rover == rover) add_place(ground.rocks()[each.rock].position, taken);
  }
  overview.field("looked") = std::move(looked);
  overview.field("taken") = std::move(taken);
}

}  // namespace

RoverOverview::RoverOverview(const ExpeditionPlan& plan, std::size_t rover)
    : most_corners_(most_points / plan.rovers()),
      least_leg_(plan.map->sites.grid.x.cells * plan.map->sites.grid.x.step / 400) {
  if (rover < most_timelines) timelines_.emplace_back(plan, plan.deadline);
  const Ticks day = plan.work.battery.day;
  if (rover == 0 && plan.deadline > day && (plan.work.has_limits() || plan.relay))
    timelines_.emplace_back(plan, std::min(first_days * day, longest_time));
}

void RoverOverview::spent(Activity activity, Interval time) {
  for (Timeline& timeline : timelines_) timeline.spent(activity, time);
}

void RoverOverview::drew(const Battery& battery, Interval time, double watts, bool sends) {
  for (Timeline& timeline : timelines_) timeline.drew(battery, time, watts, sends);
}

void RoverOverview::drove(Position to, bool is_corner) {
  route_is_cut_ = is_at_corner_ && corners_.size() == most_corners_;
  if (route_is_cut_) return;
  if (!is_at_corner_) corners_.pop_back();
  is_at_corner_ = corners_.empty() || (is_corner && distance(corners_.back(), to) > least_leg_);
  corners_.push_back(to);
}

Value RoverOverview::route() const {
  Value::List places;
  for (const Position corner : corners_) add_place(corner, places);
  return Value::Table{{"route", std::move(places)}, {"route_is_cut", route_is_cut_}};
}

void RoverOverview::write_timelines(const RoverLog& rover, Value& overview) const {
  constexpr std::array names{"timeline", "days"};
  for (const auto& [name, timeline] : std::views::zip(names, timelines_))
    overview.field(name) = timeline.table(rover);
}

Value expedition_preview(const ExpeditionPlan& plan, Ground& ground) {
  Value preview = Value::Table{{"classes", Value::list_of(plan.map->classes)},
                               {"rovers", plan.rovers()},
                               {"time_budget", to_seconds(plan.deadline)},
                               {"map", map_picture(plan, ground)}};
  if (!plan.map->regions.empty())
    preview.field("regions") = region_corners(plan.map->regions, ground.sites().grid);
  if (plan.finish) {
    MapRegion cells = plan.finish->cells;
    // Wide enough to be seen.
    const std::int32_t rim = ground.sites().grid.x.cells / 80;
    cells = {{cells.first.column - rim, cells.first.row - rim},
             {cells.last.column + rim, cells.last.row + rim}};
    preview.field("finish") = region_corners({&cells, 1}, ground.sites().grid);
  }
  Value::List rocks;
  for (const Rock& rock : ground.rocks()) add_place(rock.position, rocks);
  if (!rocks.empty()) preview.field("rocks") = std::move(rocks);
  preview.field("day") = to_seconds(plan.work.battery.day);
  preview.field("first_days") = RoverOverview::first_days;
  if (plan.work.has_battery) {
    preview.field("battery") = plan.work.battery.capacity / joules_per_watt_hour;
    preview.field("reserve") = plan.work.battery.reserve / joules_per_watt_hour;
  }
  return preview;
}

void write_overviews(const ExpeditionPlan& plan, Ground& ground, const ExpeditionLog& log,
                     std::span<const RoverOverview> overviews, Trace& trace) {
  std::size_t samples = 0;
  for (const RoverLog& rover : log.rovers) {
    samples += std::ranges::count(rover.products, Product::sample, &Product::kind);
  }
  for (std::size_t rover = 0; rover < overviews.size(); ++rover) {
    Event event{plan.deadline, "overview", std::to_string(rover + 1)};
    event.detail = overviews[rover].route();
    list_samples(plan, ground.sites(), log.rovers[rover], 1 + samples / most_points, event.detail);
    if (plan.rocks.size() > 0) list_rock_places(plan, ground, log, rover, event.detail);
    overviews[rover].write_timelines(log.rovers[rover], event.detail);
    trace.write(event.to_value());
  }
}

}  // namespace sortie
