// How long a product's counts took, from its detectors' live times.
#pragma once

#include <optional>
#include <span>

#include "sim/time.hpp"

namespace sortie {

/// Placeholders are ignored; nothing if there is nothing else.
inline std::optional<Ticks> mean_live_time(std::span<const double> seconds) {
  double sum = 0;
  std::size_t count = 0;
  for (const double each : seconds) {
    if (!(each >= 1e-6 && each <= longest_seconds)) continue;
    sum += each;
    ++count;
  }
  return count > 0 ? std::optional(to_ticks(sum / count)) : std::nullopt;
}

}  // namespace sortie
