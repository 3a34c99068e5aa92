// What a rover measures with.
#pragma once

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
};

}  // namespace sortie
