// The mean and variance of values, some of which may be missing.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace sortie {

struct Spread {
  double mean = 0;
  double variance = 0;
  std::size_t count = 0;
};

/// Of those that are numbers.
template <class Values>
Spread spread_of(const Values& values) {
  Spread spread;
  for (const double value : values) {
    spread.mean += std::isnan(value) ? 0 : value;
    spread.count += std::isnan(value) ? 0 : 1;
  }
  const double count = std::max<double>(spread.count, 1);
  spread.mean /= count;
  for (const double value : values)
    spread.variance += std::isnan(value) ? 0 : (value - spread.mean) * (value - spread.mean);
  spread.variance /= count;
  return spread;
}

}  // namespace sortie
