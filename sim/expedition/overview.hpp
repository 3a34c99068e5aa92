// Pictures of a whole expedition that stay small however long it is, for the store to keep.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "sim/expedition/ground.hpp"
#include "sim/expedition/log.hpp"
#include "sim/kernel/trace.hpp"

namespace sortie {

/// How much of each of the mission's equal slices some intervals cover.
class Coverage {
 public:
  explicit Coverage(Ticks deadline) : slice_(to_seconds(deadline) / slices) {}

  void add(Interval interval);
  /// Adds a field to the table, unless there was no interval.
  void write(std::string_view name, Value& table) const;

 private:
  static constexpr std::size_t slices = 720;

  double slice_;
  std::vector<double> shares_;
};

/// Keeps the outline of one rover's route and time.
class RoverOverview {
 public:
  explicit RoverOverview(const ExpeditionPlan& plan);

  void spent(Activity activity, Interval time);
  /// The route is drawn straight from one corner to the next.
  void drove(Position to, bool is_corner);

  Value route() const;
  Value timeline() const;

 private:
  std::size_t most_corners_;
  double least_leg_;               ///< Shorter ones would not show.
  std::vector<Position> corners_;  ///< Last comes the rover's place.
  bool is_at_corner_ = true;
  bool route_is_cut_ = false;
  std::vector<Coverage> activities_;
};

/// A table of:
/// - `classes`, `rovers` and `time_budget`;
/// - `map`, from `map_picture`;
/// - `regions` and `finish`, if there are any: x and y of two opposite corners of each;
/// - `passes`, where there is a relay: the share of each slice of the mission that it is in view.
Value expedition_preview(const ExpeditionPlan& plan, Ground& ground);

/// An "overview" event for each rover, with:
/// - `route`: x, y, x, y, …, and `route_is_cut` if that stops early;
/// - `successes`, `failures`, `readings` (with no outcome) and `stops`, likewise, of every
///   `sample_stride`-th sample; and `undelivered`, those of the samples that never reached Earth;
/// - `timeline`, for the first few rovers: by activity, and for `downlink`, the share of each slice
///   of the mission. What never happens is left out.
void write_overviews(const ExpeditionPlan& plan, const Sites& sites, const ExpeditionLog& log,
                     std::span<const RoverOverview> overviews, Trace& trace);

}  // namespace sortie
