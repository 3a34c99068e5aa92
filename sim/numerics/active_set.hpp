// Non-negative least squares for one point at a time, on any rays however ill-conditioned: the
// active-set method of Lawson and Hanson ("Solving Least Squares Problems", chapter 23) on an
// updated QR factorisation. Each point starts from the rays that the one before it used.
#pragma once

#include <cstddef>
#include <vector>

#include "sim/numerics/rays.hpp"

namespace sortie {

class ActiveSetSolver {
 public:
  /// The rays must outlive it.
  explicit ActiveSetSolver(const Rays& rays);

  /// The result lasts until the next call.
  Spectrum residual(Spectrum point);

  /// Calls `receive(ray, weight)` for each ray that the last point uses.
  template <class Receive>
  void each_weight(const Receive& receive) const {
    for (std::size_t k = 0; k < used_.size(); ++k) receive(used_[k], weights_[k]);
  }

  /// Makes the next point start from no ray.
  void start_afresh() { used_.clear(); }

 private:
  double* axis(std::size_t k) { return &axes_[k * width_]; }
  double* column(std::size_t k) { return &columns_[k * capacity_]; }

  void start_from_last_set();
  void solve_unconstrained();
  void update_residual();
  void remove_components(double* vector, double* components);
  bool add_steepest_ray(double least_slope);
  bool add(std::size_t ray);
  void drop(std::size_t k);
  void restore_feasibility();

  const Rays& rays_;
  std::size_t width_;     ///< Channels, padded.
  std::size_t capacity_;  ///< The most rays that can be independent.
  std::size_t solved_ = 0;

  std::vector<std::size_t> used_;
  std::vector<double> axes_;         ///< Q: an orthonormal basis of the used rays.
  std::vector<double> columns_;      ///< R: the used rays in that basis.
  std::vector<double> coordinates_;  ///< The point in that basis.
  std::vector<double> weights_;      ///< Feasible, by used ray.
  std::vector<double> proposal_;     ///< Least squares on the used rays, of any sign.
  std::vector<double> slopes_;       ///< ray · residual, by ray.
  std::vector<double> point_;
  std::vector<double> residual_;
  std::vector<double> overlaps_;
};

}  // namespace sortie
