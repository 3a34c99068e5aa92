// The adaptive Gaussian mixture of Foil and Wettergreen (section IV-A to IV-C). A component has the
// mean of its member readings, and their variance plus V, the variance of the quick scan.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "agents/models/raster/moments.hpp"
#include "agents/models/raster/point_blocks.hpp"
#include "sim/options.hpp"

namespace sortie {

/// The cap on a mixture that merges.
struct MergeOptions {
  std::size_t components = 5;

  void declare(Declarations& options) {
    options.add("components", components, "K: beyond this many components, the closest two merge.")
        .between(1, 100);
  }
};

/// The Dirichlet process prior: a new class has weight α and density P(x).
struct NewClassOptions {
  double alpha = 1;
  double prior_width = 2;

  void declare(Declarations& options) {
    options.add("alpha", alpha, "The Dirichlet concentration: the weight of a new class.").above(0);
    options
        .add("prior_width", prior_width,
             "The variance of a new class's density, as a multiple of the quick scan's.")
        .between(1e-6, 1e6);
  }
};

/// A diagonal Gaussian times a weight, to be evaluated at many points.
struct WeightedGaussian {
  Standardiser spread;
  float log_weight = 0;
  float log_peak = 0;

  /// ln P(x | c), up to a constant that all Gaussians of one mixture share.
  FloatBatch log_density(PointBlock block) const {
    return log_peak - spread.squared_norm(block) / 2;
  }
  /// ln m_c P(x | c)
  FloatBatch log_joint(PointBlock block) const { return log_density(block) + log_weight; }
};

class Mixture {
 public:
  struct Component {
    Moments members;
    std::int32_t version;  ///< Unique, and renewed whenever the members change.
  };

  /// `scan` must outlive the mixture, and may keep growing: its present values are always used.
  Mixture(const Moments& scan, double variance_floor) : scan_(scan), floor_(variance_floor) {}

  std::span<const Component> components() const { return components_; }

  void start_component(Spectrum reading);
  void join(std::size_t component, Spectrum reading);
  /// Starts a component. If that makes too many, merges the pair that loses the least likelihood.
  void add_and_merge(Spectrum reading, const MergeOptions& options);

  /// ln P(x | c) and ln P(x), relative to the peak density of Normal(·, V).
  double log_density(std::size_t component, Spectrum x) const;
  double log_prior_density(Spectrum x, const NewClassOptions& prior) const;

  /// The same, with the weights m_c and α.
  WeightedGaussian gaussian(std::size_t component) const;
  WeightedGaussian new_class(const NewClassOptions& prior) const;

 private:
  double loose_variance(std::size_t channel) const { return scan_.variance(channel) + floor_; }
  /// ln det Σ − ln det V
  double log_volume(const Moments& members) const;
  double log_prior_volume(const NewClassOptions& prior) const;

  const Moments& scan_;
  double floor_;
  std::vector<Component> components_;
  std::int32_t versions_ = 0;
};

}  // namespace sortie
