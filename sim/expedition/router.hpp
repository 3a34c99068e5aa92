// Driving times between places on the map. On even ground a drive is a straight line; otherwise it
// is the fastest path from cell to cell. A time is `never` where there is no way.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sim/expedition/sites.hpp"
#include "sim/numerics/grid_search.hpp"

namespace sortie {

class Router {
 public:
  /// For straight drives, at so many metres a second. The sites must outlive it.
  Router(const Sites& sites, double speed) : sites_(sites), speed_(speed) {}
  Router(const Sites& sites, GridSearch search) : sites_(sites), search_(std::move(search)) {}

  bool is_straight() const { return !search_; }
  /// In metres a second; 0 where the site is closed.
  double speed(std::uint32_t site) const;
  /// Sites that can reach each other share a number. Closed ones have 0.
  std::uint32_t island(std::uint32_t site) const { return search_ ? search_->island(site) : 1; }

  Ticks time(Position from, Position to) const;
  /// By site.
  std::vector<Ticks> times_from(Position from) const;
  /// Visits sites in about the order of their times, up to the limit that `visit` last returned.
  void explore(Position from, const std::function<Ticks(std::uint32_t site, Ticks)>& visit) const;

  bool has_finish() const { return finish_.has_value(); }
  /// 0 without a finish.
  Ticks time_to_finish(Position from) const;

  // The rest is for the mission, and for planners that work on the grid itself.

  /// Requires that drives are not straight.
  GridSearch& search() const { return *search_; }
  /// `area` is in metres, and `cells` are those of it that are open.
  void set_finish(Rectangle area, std::span<const std::uint32_t> cells);
  /// Requires that drives are not straight, and a way to the finish from a site outside it.
  std::uint32_t next_towards_finish(std::uint32_t site) const {
    return search_->downhill(site, times_to_finish_);
  }
  /// Requires straight drives and a finish.
  const Rectangle& finish() const { return *finish_; }
  /// Of a straight drive.
  Ticks time_for(double metres) const {
    return metres / speed_ > longest_seconds ? never : to_ticks(metres / speed_);
  }

 private:
  const Sites& sites_;
  double speed_ = 0;
  mutable std::optional<GridSearch> search_;
  std::optional<Rectangle> finish_;
  std::vector<Ticks> times_to_finish_;
};

}  // namespace sortie
