#include "agents/models/raster/gaussian_process.hpp"

#include <cmath>
#include <numbers>

#include <Eigen/Cholesky>

namespace sortie {

GaussianProcess::GaussianProcess(const PointBlocks& inputs, double length, double noise_variance)
    : size_(inputs.points()),
      noise_variance_(noise_variance),
      decay_(-0.5 / (length * length)),
      factor_(size_ * size_),
      weights_(size_),
      fitted_(size_) {
  for (std::size_t i = 0; i < size_; ++i) {
    const std::vector<float> input = inputs.spectrum(i);
    inputs_.insert(inputs_.end(), input.begin(), input.end());
  }
  for (std::size_t block = 0; block < inputs.blocks(); ++block) {
    const Kernel rows = kernel(inputs.block(block));
    for (std::size_t i = block * floats_per_batch;
         i < std::min(size_, (block + 1) * floats_per_batch); ++i) {
      for (std::size_t j = 0; j <= i; ++j) factor_[i * size_ + j] = rows[j][i % floats_per_batch];
      factor_[i * size_ + i] += noise_variance;
    }
  }
  // Eigen reads the rows of L as the columns of Lᵀ.
  const auto size = static_cast<Eigen::Index>(size_);
  Eigen::Map<Eigen::MatrixXd> upper(factor_.data(), size, size);
  upper = Eigen::LLT<Eigen::MatrixXd>(upper.transpose()).matrixLLT().transpose();
  single_factor_.assign(factor_.begin(), factor_.end());
}

void GaussianProcess::fit(std::span<const double> targets) {
  const auto size = static_cast<Eigen::Index>(size_);
  const Eigen::Map<const Eigen::MatrixXd> upper(factor_.data(), size, size);
  const Eigen::VectorXd wanted = Eigen::Map<const Eigen::VectorXd>(targets.data(), size);
  Eigen::VectorXd weights = upper.transpose().triangularView<Eigen::Lower>().solve(wanted);
  upper.triangularView<Eigen::Upper>().solveInPlace(weights);
  const Eigen::VectorXd fitted = wanted - noise_variance_ * weights;
  double change = 0;
  for (Eigen::Index i = 0; i < size; ++i)
    change += (weights[i] - weights_[i]) * (fitted[i] - fitted_[i]);
  drift_ += std::sqrt(std::max(0.0, change));
  rounding_ = 4e-6 * weights.lpNorm<1>();
  weights_.assign(weights.begin(), weights.end());
  single_weights_.assign(weights.begin(), weights.end());
  fitted_.assign(fitted.begin(), fitted.end());
  norm_ = std::sqrt(std::max(0.0, weights.dot(fitted)));
}

GaussianProcess::Kernel GaussianProcess::kernel(PointBlock block) const {
  Kernel result(size_);
  const std::span<const float> inputs = inputs_;
  for (std::size_t i = 0; i < size_; ++i) {
    result[i] = squared_distance(block, inputs.subspan(i * block.size(), block.size()));
  }
  const auto decay = static_cast<float>(decay_);
  for (FloatBatch& entry : result) entry = exp(decay * entry);
  return result;
}

FloatBatch GaussianProcess::sd(Kernel kernel) const {
  FloatBatch variance = float_batch(1);
  for (std::size_t i = 0; i < size_; ++i) {
    const float* row = &single_factor_[i * size_];
    kernel[i] = (kernel[i] - weighted_sum({row, i}, kernel)) / row[i];
    variance -= kernel[i] * kernel[i];
  }
  return sqrt(larger(variance, FloatBatch{}));
}

double GaussianProcess::separation(double squared_distance) const {
  return std::sqrt(-2 * std::expm1(decay_ * squared_distance));
}

double expected_improvement(double gain, double sd) {
  if (sd == 0) return 0;
  const double z = gain / sd;
  const double cdf = std::erfc(-z / std::numbers::sqrt2) / 2;
  const double pdf = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
  return gain * cdf + sd * pdf;
}

}  // namespace sortie
