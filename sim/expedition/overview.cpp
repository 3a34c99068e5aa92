#include "sim/expedition/overview.hpp"

#include <algorithm>
#include <cmath>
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

/// A rover sends whenever it has a product and the relay is in view.
Coverage time_sending(const ExpeditionPlan& plan, const RoverLog& rover) {
  Coverage sending(plan.deadline);
  Ticks time{0};
  for (const std::uint32_t index : rover.queued) {
    const Product& product = rover.products[index];
    const Ticks end = std::min(product.sent, plan.deadline);
    for (time = std::max(time, product.made); time < end;) {
      const Interval pass = plan.relay->passes.from(time);
      time = std::min(pass.end, end);
      if (pass.start < time) sending.add({pass.start, time});
    }
  }
  return sending;
}

}  // namespace

void Coverage::add(Interval interval) {
  shares_.resize(slices);
  const double start = to_seconds(interval.start) / slice_;
  const double end = to_seconds(interval.end) / slice_;
  for (auto i = static_cast<std::size_t>(start); i < slices && i < end; ++i) {
    shares_[i] += std::min<double>(end, i + 1) - std::max<double>(start, i);
  }
}

void Coverage::write(std::string_view name, Value& table) const {
  if (shares_.empty()) return;
  Value::List shares;
  // Rounded up, so that the briefest activity still shows.
  for (const double share : shares_)
    shares.emplace_back(std::max(0.0, std::ceil(share * 1e4 - 1e-5)) / 1e4);
  table.field(name) = std::move(shares);
}

RoverOverview::RoverOverview(const ExpeditionPlan& plan)
    : most_corners_(most_points / plan.rovers()),
      least_leg_(plan.map->sites.grid.x.cells * plan.map->sites.grid.x.step / 400),
      activities_(activity_names.size(), Coverage(plan.deadline)) {}

void RoverOverview::spent(Activity activity, Interval time) {
  activities_[static_cast<std::size_t>(activity)].add(time);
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

Value RoverOverview::timeline() const {
  Value table = Value::Table{};
  for (std::size_t i = 0; i < activities_.size(); ++i)
    activities_[i].write(activity_names[i], table);
  return table;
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
  if (plan.relay) {
    Coverage in_view(plan.deadline);
    plan.relay->passes.each_before(plan.deadline, [&](Interval pass) { in_view.add(pass); });
    in_view.write("passes", preview);
  }
  return preview;
}

void write_overviews(const ExpeditionPlan& plan, const Sites& sites, const ExpeditionLog& log,
                     std::span<const RoverOverview> overviews, Trace& trace) {
  std::size_t samples = 0;
  for (const RoverLog& rover : log.rovers) {
    samples += std::ranges::count(rover.products, Product::sample, &Product::kind);
  }
  for (std::size_t rover = 0; rover < overviews.size(); ++rover) {
    Event event{plan.deadline, "overview", std::to_string(rover + 1)};
    event.detail = overviews[rover].route();
    list_samples(plan, sites, log.rovers[rover], 1 + samples / most_points, event.detail);
    if (rover < most_timelines) {
      Value& timeline = event.detail.field("timeline") = overviews[rover].timeline();
      time_sending(plan, log.rovers[rover]).write("downlink", timeline);
    }
    trace.write(event.to_value());
  }
}

}  // namespace sortie
