// H(X ∪ x): the entropy that a set of samples X would have with one more point x (Foil and
// Wettergreen, equations 7 and 11).
#pragma once

#include <cmath>
#include <numbers>

#include "agents/models/raster/moments.hpp"
#include "agents/models/raster/point_blocks.hpp"

namespace sortie {

/// ½ Σ ln(1 + z²): what a point adds to the entropy, where z measures it against the other samples.
inline FloatBatch entropy_gain(const Standardiser& others, PointBlock block) {
  LogSum sum;
  for (std::size_t j = 0; j < block.size(); ++j) {
    const FloatBatch z = others.z_score(block, j);
    sum.add_log_of(1 + z * z);
  }
  return sum.value() / 2;
}

/// With n samples of mean m and variance v, adding x makes the sample variance
/// v + (x − m)²/(n + 1). So H(X ∪ x) = ½ Σ ln 2πe(v + floor) + ½ Σ ln(1 + z²), with
/// z² = (x − m)² / (n + 1)(v + floor).
class EntropyReward {
 public:
  EntropyReward(const Moments& samples, double variance_floor) {
    for (std::size_t j = 0; j < samples.channels(); ++j) {
      const double variance = samples.variance(j) + variance_floor;
      base_ += std::log(2 * std::numbers::pi * std::numbers::e * variance) / 2;
      spread_.add_channel(samples.mean()[j], variance * static_cast<double>(samples.count() + 1));
    }
  }

  /// The first term, which is the same for every x.
  double base() const { return base_; }
  /// The second term.
  FloatBatch operator()(PointBlock block) const { return entropy_gain(spread_, block); }

 private:
  double base_ = 0;
  Standardiser spread_;
};

}  // namespace sortie
