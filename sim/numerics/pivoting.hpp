// Non-negative least squares for many points on the same rays, by principal pivoting. It is quick
// but not sure: it certifies each answer, and gives none where it cannot.
//
// A point walks from face to face of the cone, with a value for each ray: its weight if the face
// uses it, and else its product with the residual. Each step sweeps the most urgent ray. The work
// before and after the walk is the same for every point, so there the points share vectors.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "sim/numerics/cone_faces.hpp"

namespace sortie {

class PivotingSolver {
 public:
  static constexpr std::size_t batch_size = 32;

  /// Rays that far outnumber the channels are so nearly dependent that few answers are certified.
  static bool suits(const Rays& rays) {
    return rays.size() > 0 && rays.size() <= std::min<std::size_t>(16 + 4 * rays.channels(), 1024);
  }

  /// The rays must suit it, and outlive it.
  explicit PivotingSolver(const Rays& rays);

  /// Fits up to `batch_size` points.
  void solve(Spectra batch);

  /// Whether the fit of a point of the last batch meets the conditions of optimality.
  bool is_certified(std::size_t point) const { return at(certified_, point) > 0; }

  double residual(std::size_t point, std::size_t channel) const {
    return at(residuals_[channel], point);
  }
  double squared_residual(std::size_t point) const { return at(squares_, point); }
  double weight(std::size_t point, std::size_t ray) const { return at(by_ray_[ray], point); }

 private:
  /// One number for each point of a batch.
  using Row = Tile<batch_size / doubles_per_batch>;

  static double at(const Row& row, std::size_t point) {
    return row[point / doubles_per_batch][point % doubles_per_batch];
  }

  void start();
  /// It works on `Batches` batches of rays at a time, which stay in registers.
  template <std::size_t Batches>
  void walk(std::size_t first_point, std::size_t points);
  void certify();

  const Rays& rays_;
  std::size_t most_steps_;
  /// How many points take their steps in turn, for the processor to overlap.
  std::size_t walkers_;
  ConeFaces faces_;
  std::vector<Row> points_;     ///< By channel.
  std::vector<Row> residuals_;  ///< Likewise.
  std::vector<Row> by_ray_;     ///< Each point's values before the walk, and its weights after it.
  std::vector<double> values_;  ///< By point, during the walk.
  Row point_squares_{};
  Row squares_{};
  Row certified_{};
  Row first_rays_{};  ///< Each point's largest value, marked with its ray.
};

}  // namespace sortie
