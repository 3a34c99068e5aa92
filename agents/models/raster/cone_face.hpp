// The face of a cone that lies nearest a point outside it. It tells, without solving again, at
// least how much nearer the cone would come with one more sample.
#pragma once

#include <span>
#include <vector>

#include "agents/models/raster/point_blocks.hpp"

namespace sortie {

/// Relative to a spectrum's length, anything shorter than this is rounding.
constexpr double negligible_length = 1e-7;

double dot(Spectrum a, Spectrum b);
double length(Spectrum a);

/// Whether a unit ray may be part of the nearest mixture. Those that are stand at right angles to
/// the residual, and the others point away from it.
bool is_on_face(Spectrum ray, Spectrum residual, double distance);

class ConeFace {
 public:
  /// From unit rays, a point, and its residual against their cone, which must not be zero.
  void find(Spectra rays, Spectrum point, Spectrum residual);

  /// r̂ · z for each candidate z. Only a candidate with a positive slope brings the cone nearer.
  FloatBatch slope(PointBlock candidates) const { return weighted_sum(direction_, candidates); }

  /// The share of the distance that the first step of Lawson and Hanson's method would remove.
  /// `scratch` needs an entry per channel.
  FloatBatch least_fall(PointBlock candidates, FloatBatch slope,
                        std::span<FloatBatch> scratch) const;

 private:
  std::vector<float> direction_;  ///< r̂
  std::vector<float> axes_;       ///< Q, where the face's rays are QR.
  std::vector<float> triangle_;   ///< The columns of R, with the diagonal inverted.
  std::vector<float> frailty_;    ///< ‖r‖ over each ray's weight in the mixture.
};

}  // namespace sortie
