// How well the cone of some samples reconstructs a raster, judged on a few weighted target points,
// and how much one more sample would help.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "agents/models/raster/cone_face.hpp"
#include "agents/models/raster/point_blocks.hpp"
#include "sim/options.hpp"
#include "sim/random.hpp"

namespace sortie {

struct TargetOptions {
  std::size_t targets;
  std::size_t survey;

  void declare(Declarations& options) {
    options.add("targets", targets, "The points that stand for the raster when it judges a sample.")
        .between(1, 1e6);
    options.add("survey", survey, "The points whose residuals it looks at to draw those targets.")
        .at_least(1);
  }
};

/// The distance of each chosen point from the cone of `rays`.
std::vector<double> cone_distances(Spectra rays, const PointBlocks& points,
                                   std::span<const std::size_t> chosen);

class ConeFit {
 public:
  struct Target {
    std::size_t point;
    double weight;  ///< The share of the raster that it stands for.
    std::vector<double> spectrum;
    std::vector<double> residual = {};
    double distance = 0;  ///< The residual's length; 0 inside the cone.
    ConeFace face = {};   ///< Where distance > 0, as of the last `find_faces`.
    bool has_moved = true;
  };

  explicit ConeFit(std::size_t channels) : channels_(channels) {}

  /// Replaces the targets. Half are drawn evenly from the points, and half in proportion to their
  /// residuals, so that rare grains have a say. The weights undo that bias.
  void draw_targets(const PointBlocks& points, const TargetOptions& options, RandomStream& random);

  /// Makes targets, of the given weight, of the points from `first` on that lie farther from the
  /// cone than any that the last draw surveyed. A lower bar would favour them over the past.
  void add_novelties(const PointBlocks& points, std::size_t first, double weight);
  std::size_t targets() const { return targets_.size(); }

  /// Brings the targets' faces up to date, as `draw_misfits` and `prospects` require.
  void find_faces();

  /// Targets drawn in proportion to their share of the error; none if there is no error.
  std::vector<const Target*> draw_misfits(std::size_t count, RandomStream& random) const;

  void add(std::size_t point, Spectrum sample);
  /// Requires that the point was added.
  void remove(std::size_t point);

  /// The fall in the mean residual if a point joined the samples.
  double gain(Spectrum candidate) const;

  /// The mean direction of the residuals that a point would shorten, as a unit vector or zero.
  std::vector<double> pull_on(Spectrum candidate) const;

  struct Prospects {
    FloatBatch gain;  ///< A quick lower bound on the above.
    /// How far a candidate x leans towards what the cone lacks: the root of Σ max(0, r̂ · x̂)² over
    /// the targets' residuals r, weighted by their shares of the error.
    FloatBatch reach;
  };
  Prospects prospects(PointBlock candidates) const;

 private:
  Spectra rays() const { return {rays_, channels_}; }
  std::vector<std::size_t> helped_by(Spectrum candidate) const;
  std::vector<double> spectra_of(std::span<const std::size_t> targets) const;
  void solve(std::span<const std::size_t> targets);

  std::size_t channels_;
  std::vector<std::size_t> points_;
  std::vector<double> rays_;  ///< The samples, scaled to unit length.
  std::vector<Target> targets_;
  double farthest_ = 0;  ///< Of the last survey.
  mutable std::vector<FloatBatch> scratch_;
};

}  // namespace sortie
