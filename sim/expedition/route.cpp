#include "sim/expedition/route.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace sortie {
namespace {

std::int64_t steps_between(MapCell from, MapCell to) {
  return std::max(std::abs(to.column - from.column), std::abs(to.row - from.row));
}

/// The whole number nearest to `taken / steps` of the way. A half rounds towards `to`, so that a
/// leg is the same however the map is turned.
std::int32_t cell_along(std::int32_t from, std::int32_t to, std::int64_t taken,
                        std::int64_t steps) {
  const auto gone =
      static_cast<std::int32_t>((2 * std::abs(to - from) * taken + steps) / (2 * steps));
  return to < from ? from - gone : from + gone;
}

}  // namespace

std::int64_t count_steps(std::span<const MapCell> waypoints) {
  std::int64_t steps = 1;
  for (std::size_t i = 1; i < waypoints.size(); ++i) {
    steps += steps_between(waypoints[i - 1], waypoints[i]);
  }
  return steps;
}

Route::Route(const ExpeditionPlan& plan, std::size_t rover, Trial trial)
    : plan_(plan), random_(trial, Purpose("route"), rover), waypoints_(plan.routes[rover]) {
  if (plan.survey && plan.map->is_recorded) {
    shifted_ = shifted_survey_route(*plan.map, *plan.survey, rover, random_);
    waypoints_ = shifted_;
  }
  const Sites& sites = plan.map->sites;
  here_ = plan.starts.empty() ? next_waypoint().value_or(here_)
                              : sites.cell(sites.nearest(plan.starts[rover]));
  const MapCell goal = start_leg() ? to_ : here_;
  const std::int32_t lead = std::abs(goal.column - here_.column) - std::abs(goal.row - here_.row);
  const MapGrid& grid = sites.grid;
  first_heading_ = (lead == 0 ? grid.x.metres <= grid.y.metres : lead > 0) ? along_x : along_y;
}

std::optional<Route::Step> Route::next() {
  if (!std::exchange(has_started_, true)) return Step{here_, first_heading_, true, retraces(here_)};
  if (steps_taken_ == leg_steps_ && !start_leg()) return std::nullopt;
  const MapCell before = here_;
  ++steps_taken_;
  here_ = {cell_along(from_.column, to_.column, steps_taken_, leg_steps_),
           cell_along(from_.row, to_.row, steps_taken_, leg_steps_)};
  return Step{here_, heading_between(before, here_), steps_taken_ == leg_steps_, retraces(here_)};
}

/// A repeated survey meets every cell again once it has met them all.
bool Route::retraces(MapCell cell) {
  if (!plan_.survey || (plan_.repeats_routes && waypoints_taken_ > waypoints_.size())) return false;
  return !surveyed_.insert(plan_.map->sites.grid.index(cell));
}

bool Route::start_leg() {
  // A whole round of waypoints in one cell leads nowhere. A map has two cells, so chance does.
  for (std::size_t tried = 0; waypoints_.empty() || tried < waypoints_.size(); ++tried) {
    const std::optional<MapCell> waypoint = next_waypoint();
    if (!waypoint) break;
    if (*waypoint == here_) continue;
    from_ = here_;
    to_ = *waypoint;
    leg_steps_ = steps_between(from_, to_);
    steps_taken_ = 0;
    return true;
  }
  return false;
}

std::optional<MapCell> Route::next_waypoint() {
  const std::size_t index = waypoints_taken_++;
  if (!waypoints_.empty()) {
    if (index >= waypoints_.size() && !plan_.repeats_routes) return std::nullopt;
    return waypoints_[index % waypoints_.size()];
  }
  const TerrainEnvironment& map = *plan_.map;
  while (true) {
    const auto column = static_cast<std::int32_t>(random_.index_below(map.sites.grid.x.cells));
    const MapCell cell{column, map.lines[random_.index_below(map.lines.size())].first.row};
    if (map.is_mapped(map.sites.grid.index(cell))) return cell;
  }
}

}  // namespace sortie
