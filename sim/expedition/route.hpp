// The cells that a rover drives through: straight legs from one waypoint to the next.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/expedition/plan.hpp"
#include "sim/numerics/number_map.hpp"

namespace sortie {

/// How many steps a route through these waypoints has, once through.
std::int64_t count_steps(std::span<const MapCell> waypoints);

/// Of a step between neighbours.
inline Heading heading_between(MapCell from, MapCell to) {
  return from.column == to.column ? along_y : from.row == to.row ? along_x : diagonal;
}

class Route {
 public:
  struct Step {
    MapCell cell;
    Heading heading;
    bool is_waypoint;
    bool is_retraced = false;  ///< A survey has been here before, and only drives across.
  };

  /// Where the plan has no waypoints, they are drawn from the map for ever. On a recorded map a
  /// survey is shifted, since nothing else would differ from trial to trial. If the plan gives a
  /// start, the route begins with a leg from there.
  Route(const ExpeditionPlan& plan, std::size_t rover, Trial trial);
  Route(const Route&) = delete;
  Route& operator=(const Route&) = delete;

  /// Call it before `next`.
  MapCell first_cell() const { return here_; }
  /// Along the axis that the first leg mostly follows; failing that, the short way across a cell.
  Heading first_heading() const { return first_heading_; }

  /// The first step crosses the first waypoint's cell; each other enters one of eight neighbours.
  std::optional<Step> next();

 private:
  std::optional<MapCell> next_waypoint();
  bool start_leg();
  bool retraces(MapCell cell);

  const ExpeditionPlan& plan_;
  RandomStream random_;
  std::vector<MapCell> shifted_;
  std::span<const MapCell> waypoints_;
  NumberSet surveyed_;  ///< Cells.
  Heading first_heading_;
  bool has_started_ = false;
  std::size_t waypoints_taken_ = 0;
  MapCell here_;
  MapCell from_;
  MapCell to_;
  std::int64_t leg_steps_ = 0;
  std::int64_t steps_taken_ = 0;
};

}  // namespace sortie
