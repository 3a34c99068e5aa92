#include "agents/models/rover/trip.hpp"

#include <algorithm>

namespace sortie {
namespace {

/// The seconds of driving up to each stop.
std::vector<double> true_driving(const PlanningGrid& grid, const Tour& tour,
                                 const RoverBriefing& briefing, Position at) {
  std::vector<double> seconds;
  Ticks time{0};
  for (const Node node : tour) {
    const Position next = briefing.map.sites().position(grid.sites[node]);
    time = std::min(time + briefing.map.router().time(std::exchange(at, next), next), longest_time);
    seconds.push_back(to_seconds(time));
  }
  return seconds;
}

}  // namespace

double Trip::duration(std::span<const Node> tour) const {
  double total = 0;
  Node at = from;
  for (const Node node : tour) total += drive(std::exchange(at, node), node) + stop();
  return total + leave(at);
}

Tour Trip::readings(const Tour& tour) const {
  if (reading_spacing == 0) return tour;
  const double spacing = std::max(reading_spacing, std::min(grid->step.x, grid->step.y));
  Tour nodes;
  double ahead = spacing;
  Position at = grid->places[from];
  for (const Node stop : tour) {
    const double length = distance(at, grid->places[stop]);
    while (ahead <= length) {
      if (const auto node = grid->node_at(part_way(at, grid->places[stop], ahead / length)))
        nodes.push_back(*node);
      ahead += spacing;
    }
    ahead -= length;
    at = grid->places[stop];
  }
  return nodes;
}

bool Trip::correct(const Tour& tour, const RoverBriefing& briefing, Position start) {
  if (grid->is_straight || tour.size() < 2) return false;
  double planned = 0;
  Node at = from;
  for (const Node node : tour) planned += grid->seconds(std::exchange(at, node), node);
  const double ratio = true_driving(*grid, tour, briefing, start).back() / planned;
  return std::abs(std::exchange(correction, ratio) - ratio) > 0.005;
}

void Trip::cut_to_fit(Tour& tour, const RoverBriefing& briefing, Position start) const {
  const std::vector<double> drives = true_driving(*grid, tour, briefing, start);
  while (!tour.empty() &&
         drives[tour.size() - 1] * driving() + tour.size() * stop() + leave(tour.back()) >
             seconds) {
    tour.pop_back();
  }
}

}  // namespace sortie
