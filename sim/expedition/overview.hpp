// Pictures of a whole expedition that stay small however long it is, for the store to keep.
#pragma once

#include <span>
#include <vector>

#include "sim/expedition/ground.hpp"
#include "sim/expedition/timeline.hpp"
#include "sim/kernel/trace.hpp"

namespace sortie {

/// Keeps the outline of one rover's route and time.
class RoverOverview {
 public:
  /// So many days from the start have a closer timeline of their own.
  static constexpr int first_days = 4;

  RoverOverview(const ExpeditionPlan& plan, std::size_t rover);

  void spent(Activity activity, Interval time);
  void drew(const Battery& battery, Interval time, double watts, bool sends);
  /// The route is drawn straight from one corner to the next.
  void drove(Position to, bool is_corner);

  Value route() const;
  void write_timelines(const RoverLog& rover, Value& overview) const;

 private:
  std::size_t most_corners_;
  double least_leg_;               ///< Shorter ones would not show.
  std::vector<Position> corners_;  ///< Last comes the rover's place.
  bool is_at_corner_ = true;
  bool route_is_cut_ = false;
  std::vector<Timeline> timelines_;  ///< Of the whole mission, and of its first days.
};

/// A table of:
/// - `classes`, `rovers` and `time_budget`;
/// - `map`, from `map_picture`;
/// - `regions` and `finish`, if there are any: x and y of two opposite corners of each;
/// - `rocks`, if there are any: x, y, x, y, …;
/// - `day`, in seconds, and `first_days`; and `battery` and `reserve`, in watt-hours.
Value expedition_preview(const ExpeditionPlan& plan, Ground& ground);

/// An "overview" event for each rover, with:
/// - `route`: x, y, x, y, …, and `route_is_cut` if that stops early;
/// - `successes`, `failures`, `readings` (with no outcome) and `stops`, likewise, of every
///   `sample_stride`-th sample; and `undelivered`, those of the samples that never reached Earth;
/// - `looked` and `taken`, likewise, of rocks;
/// - `timeline`, for the first few rovers, and for the first of them `days`: see `Timeline`.
void write_overviews(const ExpeditionPlan& plan, Ground& ground, const ExpeditionLog& log,
                     std::span<const RoverOverview> overviews, Trace& trace);

}  // namespace sortie
