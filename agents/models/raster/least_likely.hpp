// Finds the unsampled point of lowest mixture density without evaluating the mixture everywhere.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "agents/models/raster/mixture.hpp"
#include "agents/models/raster/point_blocks.hpp"
#include "agents/models/raster/unsampled.hpp"

namespace sortie {

/// A density is at least any one of its terms, and a term changes only with its component. So each
/// point remembers its largest term, and the whole sum is needed only where that term is small.
class LeastLikelySearch {
 public:
  explicit LeastLikelySearch(Spectra scan) : scan_(scan), largest_(scan_.blocks()) {}

  /// Requires the same mixture at every call, with a component and an unchanging V. The score is
  /// −ln Σ m_c P(x | c).
  Choice find(const Mixture& mixture, const Unsampled& unsampled);

 private:
  struct Term {
    FloatBatch value = float_batch(-float_infinity);
    IntegerBatch version = {};

    void raise(FloatBatch other, std::int32_t other_version);
  };

  void follow(const Mixture& mixture);
  FloatBatch log_density(std::size_t block);

  PointBlocks scan_;
  std::vector<Term> largest_;
  std::map<std::int32_t, WeightedGaussian> gaussians_;  ///< By version.
  std::vector<FloatBatch> terms_;
};

}  // namespace sortie
