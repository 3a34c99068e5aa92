// Rocks that may deserve one of a few sample tubes. Each has a known position and a hidden kind.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/position.hpp"

namespace sortie {

constexpr std::size_t most_rocks = 10'000;
constexpr std::size_t most_rock_kinds = 16;

struct Rock {
  Position position;
  std::uint32_t site;             ///< The nearest, where it is collected.
  std::span<const double> prior;  ///< The chance of each kind.
};

/// What science is worth.
struct Rewards {
  std::vector<std::string> kinds;
  std::vector<double> values;  ///< Of the first sample of each kind.
  double repeat_value = 1;     ///< Each further sample of a kind is worth this share of the last.
  double finish_value = 0;
  double decay = 0;  ///< The rate, each second, at which value is lost by coming later.

  double discount(double seconds) const { return decay == 0 ? 1 : std::exp(-decay * seconds); }
};

struct RockPlan {
  std::vector<Position> positions;  ///< As the scenario gives them; or else
  std::size_t count = 0;            ///< so many are placed anew in each trial.
  /// By class of terrain, and last for a site that has none.
  std::vector<std::vector<double>> priors;

  std::size_t size() const { return positions.size() + count; }
};

}  // namespace sortie
