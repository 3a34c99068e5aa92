#include "sim/expedition/overview.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

namespace sortie {
namespace {

constexpr std::int32_t most_cells_across = 200;
constexpr std::size_t most_points = 6000;  ///< Of routes, and of samples, in the whole fleet.
constexpr std::size_t most_timelines = 8;

Value thinned_map(const TerrainEnvironment& map, Trial trial) {
  const std::unique_ptr<Terrain> terrain = map.draw(trial);
  const auto stride = [](const MapGrid::Axis& axis) {
    return (axis.cells + most_cells_across - 1) / most_cells_across;
  };
  const auto places = [&](const MapGrid::Axis& axis) {
    return Value::List{axis.origin + axis.step * (stride(axis) - 1) / 2, axis.step * stride(axis)};
  };
  const MapGrid& grid = map.grid;
  Value::List rows;
  for (std::int32_t row = 0; row < grid.y.cells; row += stride(grid.y)) {
    Value::List labels;
    for (std::int32_t column = 0; column < grid.x.cells; column += stride(grid.x)) {
      const std::uint32_t label = terrain->label({column, row});
      labels.emplace_back(label == Terrain::unmapped ? -1.0 : label);
    }
    rows.emplace_back(std::move(labels));
  }
  return Value::Table{{"x", places(grid.x)},
                      {"y", places(grid.y)},
                      {"is_image", grid.is_image},
                      {"labels", std::move(rows)}};
}

void add_place(const MapGrid& grid, MapCell cell, Value::List& places) {
  places.emplace_back(grid.x.place(cell.column));
  places.emplace_back(grid.y.place(cell.row));
}

Value region_corners(const TerrainEnvironment& map) {
  const MapGrid& grid = map.grid;
  Value::List places;
  for (const MapRegion& region : map.regions) {
    places.emplace_back(grid.x.place(region.first.column) - grid.x.step / 2);
    places.emplace_back(grid.y.place(region.first.row) - grid.y.step / 2);
    places.emplace_back(grid.x.place(region.last.column) + grid.x.step / 2);
    places.emplace_back(grid.y.place(region.last.row) + grid.y.step / 2);
  }
  return places;
}

void list_samples(const MapGrid& grid, const RoverLog& rover, std::size_t stride, Value& overview) {
  Value::List successes;
  Value::List failures;
  Value::List stops;
  std::size_t samples = 0;
  for (const Product& product : rover.products) {
    if (product.kind == Product::sample && samples++ % stride == 0) {
      add_place(grid, product.cell, product.success ? successes : failures);
    }
    if (product.kind == Product::raster && (samples - 1) % stride == 0) {
      add_place(grid, product.cell, stops);
    }
  }
  overview.field("successes") = std::move(successes);
  overview.field("failures") = std::move(failures);
  overview.field("stops") = std::move(stops);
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
      activities_(activity_names.size(), Coverage(plan.deadline)) {}

void RoverOverview::spent(Activity activity, Interval time) {
  activities_[static_cast<std::size_t>(activity)].add(time);
}

void RoverOverview::drove(const Route::Step& step) {
  route_is_cut_ = is_at_waypoint_ && corners_.size() == most_corners_;
  if (route_is_cut_) return;
  if (!std::exchange(is_at_waypoint_, step.is_waypoint)) corners_.pop_back();
  corners_.push_back(step.cell);
}

Value RoverOverview::route(const MapGrid& grid) const {
  Value::List places;
  for (const MapCell corner : corners_) add_place(grid, corner, places);
  return Value::Table{{"route", std::move(places)}, {"route_is_cut", route_is_cut_}};
}

Value RoverOverview::timeline() const {
  Value table = Value::Table{};
  for (std::size_t i = 0; i < activities_.size(); ++i)
    activities_[i].write(activity_names[i], table);
  return table;
}

Value expedition_preview(const ExpeditionPlan& plan, Trial trial) {
  Value preview = Value::Table{{"classes", Value::list_of(plan.map->classes)},
                               {"rovers", plan.rovers()},
                               {"time_budget", to_seconds(plan.deadline)},
                               {"map", thinned_map(*plan.map, trial)}};
  if (!plan.map->regions.empty()) preview.field("regions") = region_corners(*plan.map);
  if (plan.relay) {
    Coverage in_view(plan.deadline);
    plan.relay->passes.each_before(plan.deadline, [&](Interval pass) { in_view.add(pass); });
    in_view.write("passes", preview);
  }
  return preview;
}

void write_overviews(const ExpeditionPlan& plan, const ExpeditionLog& log,
                     std::span<const RoverOverview> overviews, Trace& trace) {
  std::size_t samples = 0;
  for (const RoverLog& rover : log.rovers) {
    samples += std::ranges::count(rover.products, Product::sample, &Product::kind);
  }
  for (std::size_t rover = 0; rover < overviews.size(); ++rover) {
    Event event{plan.deadline, "overview", std::to_string(rover + 1)};
    event.detail = overviews[rover].route(plan.map->grid);
    list_samples(plan.map->grid, log.rovers[rover], 1 + samples / most_points, event.detail);
    if (rover < most_timelines) {
      Value& timeline = event.detail.field("timeline") = overviews[rover].timeline();
      time_sending(plan, log.rovers[rover]).write("downlink", timeline);
    }
    trace.write(event.to_value());
  }
}

}  // namespace sortie
