// Finds when something that changes smoothly first holds, without stepping through time.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/time.hpp"

namespace sortie {

/// The first tick from `from` to `to` at which `margin` is 0 or more; `never` if there is none. It
/// looks after each `stride`, and then closes in by secants.
template <class Margin>
Ticks first_tick(const Margin& margin, Ticks from, Ticks to, Ticks stride = never) {
  using Point = std::pair<Ticks, double>;
  Point before{from, margin(from)};
  if (before.second >= 0) return from;
  Point latest = before;
  while (latest.second < 0) {
    if (latest.first >= to) return never;
    const Ticks next = std::min(to, latest.first + stride);
    before = std::exchange(latest, {next, margin(next)});
  }
  Ticks low = before.first;
  Ticks high = latest.first;
  for (int tries = 1; high - low > Ticks(1); ++tries) {
    const double share = latest.second / (latest.second - before.second);
    const double guess =
        (latest.first - low).count() + share * (before.first - latest.first).count();
    const bool trusts_guess =
        guess >= 0 && guess <= (high - low).count() && (tries < 8 || tries % 2 == 0);
    const Ticks next = trusts_guess
                           ? std::clamp(low + Ticks(static_cast<std::int64_t>(std::ceil(guess))),
                                        low + Ticks(1), high - Ticks(1))
                           : low + (high - low) / 2;
    before = std::exchange(latest, {next, margin(next)});
    (latest.second >= 0 ? high : low) = next;
  }
  return high;
}

}  // namespace sortie
