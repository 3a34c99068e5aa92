// When something is available, such as a relay that passes overhead.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "sim/time.hpp"

namespace sortie {

/// From `start` up to, but not including, `end`.
struct Interval {
  Ticks start;
  Ticks end;
};

class Windows {
 public:
  /// Always open.
  Windows() : windows_{{Ticks(0), never}} {}

  /// At least one window, in order and without overlap. All end before the first comes round again.
  Windows(std::vector<Interval> windows, std::optional<Ticks> period)
      : windows_(std::move(windows)), period_(period.value_or(never)) {}

  /// What is left at `time` of the window under way, or else the next window. It may start `never`.
  Interval from(Ticks time) const {
    Ticks cycle = cycle_at(time);
    auto window = std::ranges::upper_bound(windows_, time - cycle, {}, &Interval::end);
    if (window == windows_.end()) {
      if (period_ == never) return {never, never};
      window = windows_.begin();
      cycle += period_;
    }
    return {std::max(time, cycle + window->start), cycle + window->end};
  }

  /// The last tick, up to `time`, at which a window was open; negative if there was none.
  Ticks last_open(Ticks time) const {
    const Ticks cycle = cycle_at(time);
    const auto after = std::ranges::upper_bound(windows_, time - cycle, {}, &Interval::start);
    if (after == windows_.begin()) return Ticks(-1);
    return std::min(time, cycle + std::prev(after)->end - Ticks(1));
  }

  /// How many windows start before `time`.
  std::int64_t count_before(Ticks time) const {
    const Ticks cycle = cycle_at(time);
    const auto after = std::ranges::lower_bound(windows_, time - cycle, {}, &Interval::start);
    return cycle / period_ * std::ssize(windows_) + (after - windows_.begin());
  }

  /// Visits each window that starts before `end`, cut off there.
  template <class Visit>
  void each_before(Ticks end, const Visit& visit) const {
    for (Interval window = from(Ticks(0)); window.start < end; window = from(window.end)) {
      window.end = std::min(window.end, end);
      visit(window);
    }
  }

 private:
  /// How much later than the listed windows is the latest round of them that has begun by `time`.
  Ticks cycle_at(Ticks time) const {
    return std::max(time - windows_.front().start, Ticks(0)) / period_ * period_;
  }

  std::vector<Interval> windows_;
  Ticks period_ = never;
};

}  // namespace sortie
