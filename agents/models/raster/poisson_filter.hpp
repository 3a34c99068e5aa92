// The best linear estimate of a point's true counts, from its quick spectrum C and the mean quick
// spectrum b of its neighbours, for one population of points.
//
// It needs no true counts to learn from. With f = [C, b] of mean m and covariance S, Poisson noise
// has the known variance m_C / ρ, so Z = C − (m_C / ρ) ⊙ [S⁻¹(f − m)]_C.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "sim/numerics/batch_math.hpp"

namespace sortie {

class PoissonFilter {
 public:
  /// Channels are filtered in groups of at most this many, which keeps the work linear in channels.
  static constexpr std::size_t most_channels = 2 * floats_per_batch;

  /// One number for each channel of a group.
  using Channels = std::array<FloatBatch, most_channels / floats_per_batch>;

  /// `features` holds f for each of at least one point. b is the mean of `neighbours` points.
  PoissonFilter(std::vector<double> features, std::size_t channels, double dwell_ratio,
                std::size_t neighbours);

  /// C − Z
  Channels noise(std::span<const float> quick, std::span<const float> context) const;

  /// The expected (Z − Y)².
  double error_variance(std::size_t channel) const { return error_variances_[channel]; }

 private:
  std::vector<float> mean_;
  std::vector<Channels> gains_;  ///< By feature.
  std::vector<double> error_variances_;
};

}  // namespace sortie
