// What a rover measures with.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "sim/policy.hpp"

namespace sortie {

constexpr std::size_t most_instruments = 100;

struct Instrument {
  std::string name;
  std::vector<std::size_t> layers =
      {};  ///< Those that it reads, by their places in the map's list.
  bool reads_outcome = false;
  Ticks cost{0};
  std::int64_t bytes = 0;
  std::int64_t uses = unlimited_samples;  ///< For each rover.
  double noise = 0;                       ///< The standard deviation of a layer's reading.
  double every = 0;  ///< If above 0, it also reads by itself after each so many metres.
  Ticks cost_sd{0};  ///< If above 0, `cost` is only the mean.
  double power = 0;  ///< In watts.
  int priority = 0;  ///< The highest goes to Earth first.
  bool needs_daylight = false;

  bool reads_rocks = false;
  bool collects = false;
  double accuracy = 1;              ///< Of a rock's kind, from close by.
  double half_distance = HUGE_VAL;  ///< In metres, as is
  double range = HUGE_VAL;          ///< this.

  bool is_for_rocks() const { return reads_rocks || collects; }
  bool only_looks() const { return reads_rocks && !collects; }
  /// That it reports a rock's true kind, from so many metres. Other kinds are equally likely.
  double chance_right(double metres, std::size_t kinds) const {
    const double guess = 1.0 / kinds;
    return metres > range ? guess : guess + (accuracy - guess) * std::exp2(-metres / half_distance);
  }
};

}  // namespace sortie
