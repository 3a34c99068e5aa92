// The entropy of a set of spectra: equation 11 of Foil and Wettergreen, with each variance floored
// at rounding noise so that a constant channel stays finite.
//
//   H = ½ Σ_channels ln(2πe (s² + 1/12)),  s² with divisor n − 1, and 0 when n < 2.
#pragma once

#include <cstddef>
#include <vector>

#include "sim/raster/raster.hpp"

namespace sortie {

/// The variance of rounding to whole counts.
constexpr double rounding_variance = 1.0 / 12;

/// H of a set that grows, by Welford's updates.
class RunningEntropy {
 public:
  explicit RunningEntropy(std::size_t channels) : mean_(channels), squares_(channels) {}

  void add(Spectrum spectrum);

  /// In nats.
  double entropy() const;

 private:
  std::size_t count_ = 0;
  std::vector<double> mean_;
  std::vector<double> squares_;  ///< Σ (x − mean)²
};

/// In nats.
double entropy(Spectra spectra);

}  // namespace sortie
