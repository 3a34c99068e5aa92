#include "agents/models/rover/field_belief.hpp"

#include <algorithm>
#include <cmath>

namespace sortie {

void FieldPrior::declare(Declarations& options) {
  options
      .add("length", length,
           "Over what share of the map's longer side it expects the field to stay alike.")
      .between(1e-3, 10);
  options
      .add("nugget", nugget,
           "The variance that it expects of a reading's error, against the field's.")
      .between(1e-6, 100);
}

FieldBelief::FieldBelief(const PlanningGrid& grid, FieldPrior prior, bool tracks_gains)
    : is_turned_(grid.columns > grid.rows),
      columns_(std::min(grid.columns, grid.rows)),
      rows_(std::max(grid.columns, grid.rows)),
      stride_(padded(columns_)),
      nugget_(prior.nugget),
      prior_({prior.length * grid.bounds.length(grid.bounds.longer_side()), true}, columns_, rows_,
             is_turned_ ? Position{grid.step.y, grid.step.x} : grid.step),
      variances_(stride_ * rows_, 1) {
  if (!tracks_gains) return;
  const double all = std::ranges::fold_left(grid.wanted, 0.0, std::plus());
  weights_.resize(variances_.size());
  for (Node node = 0; node < grid.size(); ++node) weights_[place(node)] = grid.wanted[node] / all;
  squares_ = GridConvolution(prior_.squared(), columns_, rows_)(weights_);
  times_prior_.emplace(prior_, columns_, rows_);
}

/// The covariance C loses uuᵀ, where u is C's column at the node over the reading's deviation. So
/// the squares lose 2u·(Cwu) and gain u²·(uᵀwu), where w are the weights.
void FieldBelief::add_reading(Node node) {
  const std::size_t at = place(node);
  std::vector<const double*> earlier;
  std::vector<double> amounts;
  for (const std::vector<double>& factor : factors_) {
    earlier.push_back(factor.data());
    amounts.push_back(-factor[at]);
  }
  std::vector<double> u(variances_.size());
  for (std::size_t row = 0; row < rows_; ++row)
    std::copy_n(prior_.between(at % stride_, at / stride_, row), columns_, &u[row * stride_]);
  add_weighted_rows(u, amounts, earlier);
  const double scale = 1 / std::sqrt(variances_[at] + nugget_);
  for (double& each : u) each *= scale;

  if (times_prior_) {
    std::vector<double> weighted(u.size());
    std::ranges::transform(u, weights_, weighted.begin(), std::multiplies());
    for (std::size_t k = 0; k < earlier.size(); ++k)
      amounts[k] = -dot(earlier[k], weighted.data(), u.size());
    std::vector<double> crossed = (*times_prior_)(weighted);
    add_weighted_rows(crossed, amounts, earlier);
    const double own = dot(u.data(), weighted.data(), u.size());
    for (std::size_t i = 0; i < u.size(); ++i) squares_[i] += u[i] * (u[i] * own - 2 * crossed[i]);
  }
  for (std::size_t i = 0; i < u.size(); ++i) variances_[i] -= u[i] * u[i];
  factors_.push_back(std::move(u));
}

}  // namespace sortie
