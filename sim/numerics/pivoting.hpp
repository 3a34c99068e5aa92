// Non-negative least squares for many points on the same rays, by principal pivoting on the rays'
// Gram matrix. It is quick but not sure: it certifies each answer, and gives none where it cannot.
//
// Goodnight's sweep operator ("A tutorial on the SWEEP operator", 1979) moves a ray into or out of
// the fit. It leaves, for each ray, a value and a diagonal entry:
//
//   used ray      its weight         diagonal < 0
//   unused ray    ray · residual     diagonal > 0
//
// so value × |value| / diagonal is positive just where the fit is not yet optimal, and is how much
// a sweep there changes the squared residual. Each step sweeps the largest. A sweep is a rank-one
// update, so the swept matrix is never formed: a step rebuilds the one column that it needs. A
// batch of points takes its steps in turn, which lets the processor overlap them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "sim/numerics/rays.hpp"

namespace sortie {

class PivotingSolver {
 public:
  /// Rays that far outnumber the channels are so nearly dependent that few answers are certified.
  static bool suits(const Rays& rays) {
    return rays.size() > 0 && rays.size() <= std::min<std::size_t>(16 + 4 * rays.channels(), 1024);
  }

  /// The rays must suit it, and outlive it.
  explicit PivotingSolver(const Rays& rays);

  std::size_t batch_size() const { return fits_.size(); }

  /// Fits up to `batch_size` points.
  void solve(Spectra batch);

  /// The residual of a point of the last batch, if it meets the conditions of optimality. It lasts
  /// until the next call.
  std::optional<Spectrum> residual(std::size_t point);

  /// Calls `receive(ray, weight)` for each ray that a point with a residual uses.
  template <class Receive>
  void each_weight(std::size_t point, const Receive& receive) const {
    const Fit& fit = fits_[point];
    for (std::size_t ray = 0; ray < rays_.size(); ++ray) {
      if (fit.diagonal[ray] < -0.5 && fit.values[ray] > 0) receive(ray, fit.values[ray]);
    }
  }

 private:
  struct Fit {
    Spectrum point;
    double square = 0;  ///< The point's squared length.
    std::size_t next_ray = 0;
    std::vector<double> values;
    std::vector<double> diagonal;
    /// Sweep m subtracted reciprocals[m] × u uᵀ from the matrix, where u is row m of `updates`.
    std::vector<double> updates;
    std::vector<double> reciprocals;
  };

  // These work on `Batches` batches of rays at a time, which stay in registers.
  template <std::size_t Batches>
  void solve_in_tiles(Spectra batch);
  template <std::size_t Batches>
  bool start(Fit& fit) const;
  template <std::size_t Batches>
  bool sweep(Fit& fit, std::size_t step) const;
  template <std::size_t Batches>
  bool certify(const Fit& fit);

  const Rays& rays_;
  std::size_t width_;
  std::size_t most_steps_;
  std::vector<double> gram_;
  std::vector<double> first_diagonal_;
  std::vector<Fit> fits_;
  std::vector<double> weights_;
  std::vector<double> residuals_;
  std::vector<char> certified_;
};

}  // namespace sortie
