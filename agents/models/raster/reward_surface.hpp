// The response surface of one-step Bayesian optimisation (Foil and Wettergreen, section IV-D): a
// Gaussian process from z-scored quick spectra to the entropy reward, and the search for its best
// point.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "agents/models/raster/gaussian_process.hpp"
#include "agents/models/raster/moments.hpp"
#include "agents/models/raster/spread_seeds.hpp"
#include "agents/models/raster/unsampled.hpp"

namespace sortie {

struct SurfaceOptions : VarianceFloor {
  std::size_t training_points = 256;
  double length_factor = 1;
  double noise_variance = 0.1;
  std::size_t cache_megabytes = 256;

  void declare(Declarations& options);
};

/// Each point belongs to its nearest training point, whose mean and sd bound its own, as does its
/// mean at an earlier fit. A search evaluates only the points whose bounds could win, and gives the
/// result of evaluating them all. A point that one search was not offered must never be offered
/// again.
class RewardSurface {
 public:
  /// A function of the mean and the sd that never falls as either grows.
  using Acquisition = std::function<double(double mean, double sd)>;

  RewardSurface(const SurfaceOptions& options, Spectra scan, RandomStream& random);

  /// Fits H(samples ∪ x) at the training points, standardised.
  void fit(const Moments& samples);

  Choice highest_mean(const Unsampled& unsampled) { return search(unsampled, nullptr); }
  Choice highest(const Acquisition& acquisition, const Unsampled& unsampled) {
    return search(unsampled, &acquisition);
  }

  /// For checking a search against the plain evaluation.
  const GaussianProcess& process() const { return process_; }
  const PointBlocks& inputs() const { return inputs_; }

 private:
  /// Up to eight points of one training point, and what has been computed for them so far.
  struct Shell {
    std::span<const std::size_t> points;
    double separation;  ///< Of the farthest of them from the training point.
    GaussianProcess::Kernel kernel = {};
    std::optional<FloatBatch> sd = {};
    /// However the fit has drifted since, no mean here passes the training point's by more than
    /// this and the drift times the separation.
    double lead = HUGE_VAL;
  };

  void build_shells();
  double sd_at_training_point(std::size_t index);
  const GaussianProcess::Kernel& kernel(Shell& shell);
  void note_lead(Shell& shell, FloatBatch leads, const Unsampled& unsampled) const;
  Choice search(const Unsampled& unsampled, const Acquisition* acquisition);

  const SurfaceOptions& options_;
  PointBlocks inputs_;
  Seeds seeds_;
  PointBlocks training_spectra_;
  GaussianProcess process_;
  std::vector<FloatBatch> training_sd_;
  std::vector<std::vector<std::size_t>> members_;  ///< By training point, farthest first.
  std::vector<std::vector<Shell>> shells_;         ///< Likewise.
  std::size_t cached_bytes_ = 0;
  GaussianProcess::Kernel uncached_;
};

}  // namespace sortie
