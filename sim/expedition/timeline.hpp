// One rover's time from the start of its mission, cut into equal slices for a figure.
#pragma once

#include <string_view>
#include <vector>

#include "sim/expedition/log.hpp"

namespace sortie {

/// How much of each slice some intervals cover.
class Coverage {
 public:
  static constexpr std::size_t slices = 720;

  explicit Coverage(Ticks length) : slice_(to_seconds(length) / slices) {}

  void add(Interval interval);
  /// Adds a field to the table, unless there was no interval.
  void write(std::string_view name, Value& table) const;

 private:
  double slice_;
  std::vector<double> shares_;
};

class Timeline {
 public:
  /// The plan must outlive it.
  Timeline(const ExpeditionPlan& plan, Ticks length);

  void spent(Activity activity, Interval time);
  /// The battery is as it was at the start of that time.
  void drew(Battery battery, Interval time, double watts, bool sends);

  /// A table of lists, with an entry for each slice. What never happens is left out.
  /// - By activity, and for `downlink`, `passes` and `night`: the share of the slice.
  /// - `charge`: the least, in watt-hours. It ends when the rover draws no more.
  /// - `backlog`: the most bytes aboard.
  Value table(const RoverLog& rover) const;

 private:
  std::size_t slice_at(Ticks time) const;
  Coverage sending(const RoverLog& rover) const;
  Value::List backlog(const RoverLog& rover) const;

  const ExpeditionPlan* plan_;
  Ticks length_;
  std::vector<Coverage> activities_;
  Coverage radio_;  ///< When it drew power.
  std::vector<double> charges_;
};

}  // namespace sortie
