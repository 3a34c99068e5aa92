// Gaussian-process regression with zero mean and a unit RBF kernel (Rasmussen and Williams,
// "Gaussian Processes for Machine Learning", algorithm 2.1). The inputs are fixed, so that one
// factorisation serves any targets.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "agents/models/raster/point_blocks.hpp"

namespace sortie {

class GaussianProcess {
 public:
  /// The kernel between eight points and each input.
  using Kernel = std::vector<FloatBatch>;

  GaussianProcess(const PointBlocks& inputs, double length, double noise_variance);

  void fit(std::span<const double> targets);

  Kernel kernel(PointBlock block) const;
  FloatBatch mean(const Kernel& kernel) const { return weighted_sum(single_weights_, kernel); }
  /// Of the latent function, without the noise. It does not depend on the targets.
  FloatBatch sd(Kernel kernel) const;

  double mean_at_input(std::size_t input) const { return fitted_[input]; }

  /// The prior sd of f(x) − f(x′), given ‖x − x′‖². The posterior sd changes by at most this
  /// between the two points, and the mean by at most `norm` times this.
  double separation(double squared_distance) const;
  /// The mean's norm in the kernel's Hilbert space.
  double norm() const { return norm_; }
  /// The norms of the mean's changes from fit to fit, summed.
  double drift() const { return drift_; }
  /// More than single precision adds to a `mean` in its sum.
  double rounding() const { return rounding_; }

 private:
  std::size_t size_;
  double noise_variance_;
  double decay_;                      ///< −1 / 2ℓ²
  std::vector<float> inputs_;         ///< One after another.
  std::vector<double> factor_;        ///< L, where LLᵀ = K + noise · I, row by row.
  std::vector<float> single_factor_;  ///< L again, for `sd`.
  std::vector<double> weights_;       ///< (K + noise · I)⁻¹ targets
  std::vector<float> single_weights_;
  std::vector<double> fitted_;
  double norm_ = 0;
  double drift_ = 0;
  double rounding_ = 0;
};

/// Equations 8 and 9 of Foil and Wettergreen, where `gain` is μ(x) − f(x⁺) − ξ.
double expected_improvement(double gain, double sd);

}  // namespace sortie
