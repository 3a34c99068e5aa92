#include "sim/expedition/router.hpp"

#include <algorithm>

namespace sortie {

double Router::speed(std::uint32_t site) const {
  if (!search_) return speed_;
  const Ticks step = search_->entering(site)[along_x];
  return step < never ? sites_.grid.x.metres / to_seconds(step) : 0;
}

Ticks Router::time(Position from, Position to) const {
  if (!sites_.holds(from) || !sites_.holds(to)) return never;
  return search_ ? search_->time(sites_.nearest(from), sites_.nearest(to))
                 : time_for(sites_.metres_between(from, to));
}

std::vector<Ticks> Router::times_from(Position from) const {
  if (search_ && sites_.holds(from)) return search_->times_from(sites_.nearest(from));
  std::vector<Ticks> times(sites_.size());
  for (std::uint32_t site = 0; site < times.size(); ++site)
    times[site] = time(from, sites_.position(site));
  return times;
}

void Router::explore(Position from, const std::function<Ticks(std::uint32_t, Ticks)>& visit) const {
  if (search_) return search_->explore(sites_.nearest(from), visit);
  Ticks limit = never;
  const auto offer = [&](std::uint32_t site) {
    const Ticks drive = time_for(sites_.metres_between(from, sites_.position(site)));
    if (drive <= limit) limit = std::min(limit, visit(site, drive));
  };
  if (sites_.is_scattered()) {
    for (std::uint32_t site = 0; site < sites_.size(); ++site) offer(site);
    return;
  }
  const MapGrid& grid = sites_.grid;
  const MapCell centre = sites_.cell(sites_.nearest(from));
  for (std::int32_t ring = 0; ring < std::max(grid.x.cells, grid.y.cells); ++ring) {
    if (time_for((ring - 0.5) * std::min(grid.x.metres, grid.y.metres)) > limit) return;
    const std::int32_t last_row = std::min(centre.row + ring, grid.y.cells - 1);
    for (std::int32_t row = std::max(centre.row - ring, 0); row <= last_row; ++row) {
      const std::int32_t stride = std::abs(row - centre.row) == ring ? 1 : 2 * ring;
      for (std::int32_t at = centre.column - ring; at <= centre.column + ring; at += stride) {
        if (at >= 0 && at < grid.x.cells) offer(grid.index({at, row}));
      }
    }
  }
}

Ticks Router::time_to_finish(Position from) const {
  if (!finish_) return Ticks(0);
  if (search_) return times_to_finish_[sites_.nearest(from)];
  const Position at = sites_.in_metres(from);
  return time_for(distance(at, finish_->nearest(at)));
}

void Router::set_finish(Rectangle area, std::span<const std::uint32_t> cells) {
  finish_ = area;
  if (search_) times_to_finish_ = search_->times_to(cells);
}

}  // namespace sortie
