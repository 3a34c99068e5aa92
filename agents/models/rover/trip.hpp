// The time and stops that a rover has for one part of the map, and what a tour costs of them.
#pragma once

#include <span>
#include <vector>

#include "agents/models/rover/planning_grid.hpp"

namespace sortie {

/// Stops in order.
using Tour = std::vector<Node>;

struct Trip {
  const PlanningGrid* grid;
  Node from;
  double seconds;
  double stop_seconds;
  double most_stops;
  /// Readings on the way take time too, which this adds to the grid's times.
  double drive_factor = 1;
  /// How true times compare with the grid's.
  double correction = 1;
  /// Where the rover only reads on the way, the metres between readings; else 0.
  double reading_spacing = 0;
  /// The time that there is for reaching the finish, beyond `seconds`.
  double seconds_after = 0;
  /// The part of the map that comes next, if any does.
  std::optional<Rectangle> onward = {};

  /// What waits for the day, for charge and for the ground add. `seconds` includes them.
  Forecast::Pace pace = {};

  double drive(Node a, Node b) const { return grid->seconds(a, b) * driving() * correction; }
  double driving() const { return drive_factor * pace.driving; }
  double stop() const { return stop_seconds * pace.measuring; }
  /// What it costs to end there.
  double leave(Node last) const {
    if (onward)
      return distance(grid->places[last], onward->nearest(grid->places[last])) * grid->pace *
             pace.driving;
    return std::max(0.0, grid->seconds_to_finish[last] * pace.driving - seconds_after);
  }

  double duration(std::span<const Node> tour) const;
  bool fits(std::span<const Node> tour) const {
    return tour.size() <= most_stops && duration(tour) <= seconds;
  }
  /// The nodes at which the tour reads: its stops, or those on its way.
  Tour readings(const Tour& tour) const;

  /// Sets the correction from the tour's true driving times. Returns whether that changed it much.
  bool correct(const Tour& tour, const RoverBriefing& briefing, Position start);
  /// Drops stops from the end until the tour fits at its true driving times.
  void cut_to_fit(Tour& tour, const RoverBriefing& briefing, Position start) const;
};

}  // namespace sortie
