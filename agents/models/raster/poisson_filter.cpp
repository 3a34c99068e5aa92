#include "agents/models/raster/poisson_filter.hpp"

#include <Eigen/Eigenvalues>

#include "sim/numerics/entropy.hpp"

namespace sortie {

PoissonFilter::PoissonFilter(std::vector<double> features, std::size_t channels, double dwell_ratio,
                             std::size_t neighbours)
    : gains_(2 * channels) {
  const auto d = static_cast<Eigen::Index>(channels);
  const auto count = static_cast<Eigen::Index>(features.size()) / (2 * d);
  Eigen::Map<Eigen::MatrixXd> points(features.data(), 2 * d, count);
  const Eigen::VectorXd mean = points.rowwise().mean();
  mean_.assign(mean.begin(), mean.end());

  // In units of the noise's sd, a direction that holds only noise has variance 1.
  Eigen::VectorXd sd = mean / dwell_ratio;
  sd.tail(d) /= static_cast<double>(neighbours);
  sd = (sd.array() + rounding_variance).sqrt();
  points = (points.colwise() - mean).array().colwise() * sd.array().inverse().eval();
  Eigen::MatrixXd covariance = Eigen::MatrixXd::Zero(2 * d, 2 * d);
  covariance.selfadjointView<Eigen::Lower>().rankUpdate(points, 1 / static_cast<double>(count));
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> directions(covariance);

  // Among few points, noise alone reaches the Marchenko–Pastur edge. Only more than that is signal.
  const double edge =
      std::pow(1 + std::sqrt(static_cast<double>(2 * d) / static_cast<double>(count)), 2);
  const Eigen::VectorXd inverse = directions.eigenvalues().unaryExpr(
      [edge](double variance) { return variance > edge ? 1 / variance : 1; });
  const Eigen::MatrixXd scaled = directions.eigenvectors() * inverse.asDiagonal();
  for (Eigen::Index j = 0; j < d; ++j) {
    for (Eigen::Index feature = 0; feature < 2 * d; ++feature) {
      const double precision = scaled.row(j).dot(directions.eigenvectors().row(feature));
      gains_[feature][j / floats_per_batch][j % floats_per_batch] =
          static_cast<float>(sd[j] * precision / sd[feature]);
      if (feature == j) error_variances_.push_back(sd[j] * sd[j] * std::max(0.0, 1 - precision));
    }
  }
}

PoissonFilter::Channels PoissonFilter::noise(std::span<const float> quick,
                                             std::span<const float> context) const {
  Channels sum = {};
  const std::size_t d = quick.size();
  for (std::size_t j = 0; j < d; ++j) {
    for (std::size_t part = 0; part < sum.size(); ++part) {
      sum[part] += gains_[j][part] * (quick[j] - mean_[j]) +
                   gains_[d + j][part] * (context[j] - mean_[d + j]);
    }
  }
  return sum;
}

}  // namespace sortie
