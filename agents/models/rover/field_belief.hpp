// How uncertain a field is at each node after readings at some, whatever their values. The prior is
// a Gaussian process of variance 1. The covariance after n readings is the prior's less VᵀV, where
// V has a row for each reading.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "agents/models/rover/planning_grid.hpp"
#include "sim/numerics/grid_convolution.hpp"

namespace sortie {

struct FieldPrior {
  double length = 0.2;
  double nugget = 0.05;

  void declare(Declarations& options);
};

class FieldBelief {
 public:
  /// Without `tracks_gains` it is quicker, and `gain` may not be called.
  FieldBelief(const PlanningGrid& grid, FieldPrior prior, bool tracks_gains);

  void add_reading(Node node);
  std::size_t readings() const { return factors_.size(); }

  double variance(Node node) const { return variances_[place(node)]; }
  /// By how much a reading there would lower the mean variance of the sites that are wanted.
  double gain(Node node) const { return squares_[place(node)] / (variance(node) + nugget_); }

 private:
  /// Its own rows run along the lattice's shorter side.
  std::size_t place(Node node) const {
    return is_turned_ ? node % rows_ * stride_ + node / rows_
                      : node / columns_ * stride_ + node % columns_;
  }

  bool is_turned_;
  std::size_t columns_;
  std::size_t rows_;
  std::size_t stride_;
  double nugget_;
  LagTable prior_;
  std::optional<GridConvolution> times_prior_;
  std::vector<double> weights_;               ///< Each node's share of the sites that are wanted.
  std::vector<std::vector<double>> factors_;  ///< The rows of V.
  std::vector<double> variances_;
  std::vector<double> squares_;  ///< Σ weight · covariance², over all nodes.
};

}  // namespace sortie
