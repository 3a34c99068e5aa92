// The running mean and variance of each channel of a set of spectra.
#pragma once

#include <cstddef>
#include <vector>

#include "agents/models/raster/point_blocks.hpp"
#include "sim/numerics/entropy.hpp"
#include "sim/options.hpp"
#include "sim/raster/raster.hpp"

namespace sortie {

/// The option that keeps a constant channel from having zero variance.
struct VarianceFloor {
  double variance_floor = rounding_variance;

  void declare(Declarations& options) {
    options
        .add("variance_floor", variance_floor,
             "Added to every variance, in squared counts. 1/12 is the noise of rounding.")
        .between(1e-9, 1e18);
  }
};

class Moments {
 public:
  explicit Moments(std::size_t channels) : mean_(channels), squares_(channels) {}
  explicit Moments(Spectra spectra);

  void add(Spectrum spectrum);
  /// Undoes an earlier `add`.
  void remove(Spectrum spectrum);
  void merge(const Moments& other);

  std::size_t count() const { return count_; }
  std::size_t channels() const { return mean_.size(); }
  Spectrum mean() const { return mean_; }
  /// With divisor n; 0 for an empty set.
  double variance(std::size_t channel) const { return squares_[channel] * share_; }

  double squared_z(Spectrum spectrum, std::size_t channel, double variance_floor) const {
    const double deviation = spectrum[channel] - mean_[channel];
    return deviation * deviation / (variance(channel) + variance_floor);
  }
  /// The same for blocks of points.
  Standardiser standardiser(double variance_floor) const;

 private:
  std::size_t count_ = 0;
  double share_ = 0;  ///< 1 / count
  std::vector<double> mean_;
  std::vector<double> squares_;  ///< Σ (x − mean)²
};

}  // namespace sortie
