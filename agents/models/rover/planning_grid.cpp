#include "agents/models/rover/planning_grid.hpp"

#include <algorithm>
#include <cmath>

namespace sortie {
namespace {

/// Ground is slow if it takes this many times as long as is typical.
constexpr double slowness = 2;

}  // namespace

PlanningGrid::PlanningGrid(const RoverBriefing& briefing, const InstrumentSet& instruments,
                           const Share& share, double stop_count, const RoverView& view,
                           std::span<const std::uint32_t> left_out)
    : bounds(share.bounds),
      spacing(std::min(std::sqrt(share.ground / std::max(stop_count, 1.0)),
                       share.bounds.length(share.bounds.longer_side()) / 3)),
      pace(share.pace),
      is_straight(briefing.map.router().is_straight()) {
  const double spread = bounds.width() * bounds.height() / (spacing * spacing);
  const double fewest = share.is_part ? 1200 : 3600;
  const double nodes = is_straight ? std::max(fewest, std::min(spread, 4 * stop_count) * 10)
                                   : std::clamp(20 * spread, 900.0, 4000.0);
  lay_out(briefing.map.sites(), share, nodes, spacing);
  choose_sites(briefing, instruments, view, left_out);
  if (stops.empty()) return;

  const Router& router = briefing.map.router();
  std::vector<Node> easy;
  seconds_to_finish.resize(size() + 1);
  for (const Node node : stops) {
    if (router.speed(sites[node]) * pace * slowness > 1) easy.push_back(node);
    if (!briefing.must_finish) continue;
    seconds_to_finish[node] =
        to_seconds(router.time_to_finish(briefing.map.sites().position(sites[node])));
  }
  has_slow_ground = !easy.empty() && easy.size() < stops.size();
  nearest_[0] = nearest_of(stops);
  nearest_[1] = has_slow_ground ? nearest_of(easy) : nearest_[0];
  if (!is_straight) link_stops(router);
}

/// Nodes are the map's cells if there are not many more of those.
void PlanningGrid::lay_out(const Sites& map, const Share& share, double count, double margin) {
  const MapGrid& grid = map.grid;
  const double area = bounds.width() * bounds.height();
  const double longer = bounds.length(bounds.longer_side());
  const double side = std::max(std::sqrt(area / count), longer / std::max(300.0, count / 10));
  const auto lay_axis = [&](Coordinate along, const MapGrid::Axis& axis) {
    const bool takes_cells = !map.is_scattered() && side < 1.25 * axis.metres;
    const double length = share.bounds.length(along);
    const double inside = std::max(1.0, std::round(length / (takes_cells ? axis.metres : side)));
    step.*along = length / inside;
    const double low = share.bounds.low.*along;
    const auto beyond = [&](double room) {
      return std::floor(std::clamp(room, 0.0, margin) / step.*along + 1e-6);
    };
    const double before = beyond(low + axis.metres / 2);
    const double after = beyond((axis.cells - 0.5) * axis.metres - low - length);
    origin.*along = low + (0.5 - before) * step.*along;
    return static_cast<std::int32_t>(before + inside + after);
  };
  columns = lay_axis(&Position::x, grid.x);
  rows = lay_axis(&Position::y, grid.y);
}

/// Each node takes the site nearest its centre, unless another is much easier to get to.
void PlanningGrid::choose_sites(const RoverBriefing& briefing, const InstrumentSet& instruments,
                                const RoverView& view, std::span<const std::uint32_t> left_out) {
  const Sites& map = briefing.map.sites();
  const Router& router = briefing.map.router();
  sites.assign(size(), no_site);
  wanted.resize(size());
  places.resize(size() + 1, map.in_metres(view.position));
  const std::uint32_t island = router.island(view.site);
  std::vector<double> costs(size(), HUGE_VAL);
  const auto offer = [&](std::uint32_t site, Position at) {
    if (!bounds.holds(at) || !instruments.can_measure(site)) return;
    const std::optional<Node> node = node_at(at);
    if (!node) return;
    wanted[*node] += 1;
    if (router.island(site) != island || is_exit(briefing, site) ||
        std::ranges::binary_search(left_out, site))
      return;
    const double cost =
        squared_distance(at, centre(*node)) / (step.x * step.y) + 0.1 / (router.speed(site) * pace);
    if (cost >= costs[*node]) return;
    costs[*node] = cost;
    sites[*node] = site;
    places[*node] = at;
  };
  const std::uint32_t first = map.is_scattered() ? 0 : map.nearest(map.from_metres(bounds.low));
  const std::uint32_t last =
      map.is_scattered() ? map.size() - 1 : map.nearest(map.from_metres(bounds.high));
  for (std::uint32_t site = first; site <= last; ++site) offer(site, map.in_metres(site));

  const std::vector<Ticks> times =
      is_straight ? std::vector<Ticks>() : router.times_from(view.position);
  from_entry_.resize(size());
  for (Node node = 0; node < size(); ++node) {
    if (sites[node] == no_site) continue;
    stops.push_back(node);
    from_entry_[node] = is_straight ? distance(places[entry()], places[node]) * pace
                                    : to_seconds(times[sites[node]]);
  }
}

void PlanningGrid::link_stops(const Router& router) {
  std::vector<std::uint32_t> cells;
  cells.reserve(stops.size());
  for (const Node node : stops) cells.push_back(sites[node]);
  links_.resize(size());
  rows_.resize(size());
  Ticks shortest = never;
  Ticks longest{1};
  for (const auto [one, other, time] : router.search().network(cells)) {
    links_[stops[one]].emplace_back(stops[other], time.count());
    links_[stops[other]].emplace_back(stops[one], time.count());
    shortest = std::min(shortest, time);
    longest = std::max(longest, time);
  }
  queue_ = {std::min(shortest, longest).count(), longest.count()};
}

/// Most drives are short, so it looks only a little further than it has been asked to.
double PlanningGrid::search(Node from, Node to) const {
  ticks_.assign(size(), never.count());
  std::int64_t limit = longest_time.count();
  Row& row = rows_[from];
  row.seconds.assign(size(), longest_seconds);
  const auto usual =
      static_cast<std::int64_t>(std::min(1.5 * spacing * pace, longest_seconds) * 1e6);
  queue_.push(0, from, ticks_[from] = 0);
  queue_.drain(ticks_.data(), limit, [&](Node node) {
    row.seconds[node] = to_seconds(Ticks(ticks_[node]));
    if (node == to) limit = std::max(ticks_[node] * 5 / 4 + 1, usual);
    for (const auto& [next, ticks] : links_[node]) {
      const std::int64_t time = ticks_[node] + ticks;
      if (time < ticks_[next]) queue_.push(time, next, ticks_[next] = time);
    }
  });
  row.reach = to_seconds(Ticks(limit));
  return row.seconds[to];
}

/// Two sweeps pass each node's nearest on to its neighbours (Danielsson, 1980).
std::vector<Node> PlanningGrid::nearest_of(const std::vector<Node>& chosen) const {
  std::vector<Node> nearest(size(), chosen.front());
  for (const Node node : chosen) nearest[node] = node;
  if (chosen.size() == size()) return nearest;
  const auto count = static_cast<std::int32_t>(size());
  for (const std::int32_t way : {1, -1, 1}) {
    for (std::int32_t node = way > 0 ? 0 : count - 1; node >= 0 && node < count; node += way) {
      const Position at = centre(node);
      for (const std::int32_t offset : {1, columns - 1, columns, columns + 1}) {
        const std::int32_t other = std::clamp(node - way * offset, 0, count - 1);
        if (squared_distance(at, places[nearest[other]]) <
            squared_distance(at, places[nearest[node]]))
          nearest[node] = nearest[other];
      }
    }
  }
  return nearest;
}

std::optional<Node> PlanningGrid::node_at(Position metres) const {
  const double column = (metres.x - origin.x) / step.x + 0.5;
  const double row = (metres.y - origin.y) / step.y + 0.5;
  if (!(column >= 0 && column < columns && row >= 0 && row < rows)) return std::nullopt;
  return static_cast<Node>(row) * columns + static_cast<Node>(column);
}

Node PlanningGrid::nearest_stop(Position metres, bool avoids_slow_ground) const {
  const Rectangle all{origin, centre(size() - 1)};
  return nearest_[avoids_slow_ground ? 1 : 0][*node_at(all.nearest(metres))];
}

}  // namespace sortie
