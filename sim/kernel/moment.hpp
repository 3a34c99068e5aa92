// The order of things within one tick.
//
// Actors live on whole ticks, but a transfer may end between two, and is then given the nearest.
// So each tick has two moments. Actors act at its start. By its end, almost half a tick later,
// everything that rounds to the tick has happened.
#pragma once

#include <cstdint>

#include "sim/time.hpp"

namespace sortie {

/// Moments compare in order of time.
enum class Moment : std::int64_t {};

constexpr Moment start_of(Ticks tick) { return Moment{2 * tick.count()}; }
constexpr Moment end_of(Ticks tick) { return Moment{2 * tick.count() + 1}; }
constexpr Ticks tick_of(Moment moment) { return Ticks(static_cast<std::int64_t>(moment) >> 1); }

constexpr Moment no_moment = start_of(never);

/// A time in ticks, with its fraction. After a year, a double would be out by 1/250 of a tick.
using ExactTime = long double;

/// Exact times that should be equal may differ by this much through rounding.
constexpr double time_slack = 0x1p-13;
/// The greatest fraction that rounds down. A true half rounds up, even if it falls a little short.
constexpr double half_tick = 0.5 - time_slack;

inline ExactTime exact_time(Moment moment) {
  const ExactTime tick = tick_of(moment).count();
  return moment == start_of(tick_of(moment)) ? tick : tick + (half_tick - time_slack);
}

/// The first moment by which something at `time` has happened. Requires 0 <= time <= never.
inline Moment moment_after(ExactTime time) {
  const Ticks tick(static_cast<std::int64_t>(time));
  const ExactTime fraction = time - tick.count();
  if (fraction <= time_slack) return start_of(tick);
  return fraction <= half_tick ? end_of(tick) : start_of(tick + Ticks(1));
}

}  // namespace sortie
