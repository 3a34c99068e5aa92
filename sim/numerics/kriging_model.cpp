// Chooses the model for kriging. Four models at a time are worked out side by side, one in each
// lane of a batch.
#include <algorithm>
#include <array>
#include <cmath>

#include <Eigen/Cholesky>

#include "sim/numerics/kriging.hpp"

namespace sortie {
namespace {

struct ModelFamily {
  bool is_smooth;
  std::vector<double> lengths;  ///< Up to a batch.
  std::vector<double> nuggets;
};

const std::array<ModelFamily, 2> model_families{
    {{false, {0.1, 0.3, 1.0}, {0.003, 0.1}}, {true, {0.1, 0.2, 0.4, 0.8}, {0.003, 0.03, 0.2}}}};

/// What the likelihood needs, summed over groups of readings that are taken as independent.
struct Evidence {
  DoubleBatch log_determinant{};
  std::vector<DoubleBatch> products;  ///< RᵀK⁻¹R for the data's rows R and the covariance K.
};

/// Cholesky's factor L of K, with the columns of R as further rows, which become those of L⁻¹R.
class BatchFactor {
 public:
  void set_readings(const KrigingData& data, std::span<const std::uint32_t> readings,
                    const ModelFamily& family) {
    data_ = &data;
    readings_ = readings;
    size_ = (readings.size() + block_columns - 1) / block_columns * block_columns;
    matrix_.assign(start(size_ + data.terms + 1 + block_rows), DoubleBatch{});
    DoubleBatch rates = double_batch(1);
    for (std::size_t i = 0; i < family.lengths.size(); ++i) rates[i] = 1 / family.lengths[i];
    correlations_.resize(readings.size() * readings.size() / 2);
    DoubleBatch* next = correlations_.data();
    for (std::size_t i = 0; i < readings.size(); ++i) {
      for (std::size_t k = 0; k < i; ++k) {
        const double apart = distance(data.places[readings[i]], data.places[readings[k]]);
        *next++ = Matern::at(apart * rates, family.is_smooth);
      }
    }
  }

  void add_evidence(double nugget, Evidence& evidence) {
    fill(nugget);
    for (std::size_t column = 0; column < size_; column += block_columns) {
      for (std::size_t first = column; first <= size_ + data_->terms; first += block_rows)
        factor_block(first, column);
      const DoubleBatch root =
          row(column)[column] * row(column + 1)[column + 1] * row(column + 2)[column + 2];
      for (std::size_t lane = 0; lane < doubles_per_batch; ++lane)
        evidence.log_determinant[lane] += 2 * std::log(root[lane]);
    }
    const std::size_t sides = data_->terms + 1;
    evidence.products.resize(sides * sides);
    for (std::size_t i = 0; i < evidence.products.size(); ++i) {
      const DoubleBatch* a = row(size_ + i / sides);
      const DoubleBatch* b = row(size_ + i % sides);
      for (std::size_t k = 0; k < size_; ++k) evidence.products[i] += a[k] * b[k];
    }
  }

 private:
  static constexpr std::size_t block_rows = 4;
  static constexpr std::size_t block_columns = 3;

  /// Each row reaches a block past the diagonal.
  static std::size_t start(std::size_t i) { return i * (i + 1) / 2 + i * block_columns; }
  DoubleBatch* row(std::size_t i) { return &matrix_[start(i)]; }

  void fill(double nugget) {
    const DoubleBatch* next = correlations_.data();
    for (std::size_t i = 0; i < readings_.size(); next += i++) {
      std::copy_n(next, i, row(i));
      row(i)[i] = double_batch(1 + nugget + data_->extra_nuggets[readings_[i]]);
      for (std::size_t side = 0; side <= data_->terms; ++side)
        row(size_ + side)[i] = double_batch(data_->row(readings_[i])[side]);
    }
    for (std::size_t i = readings_.size(); i < size_; ++i) row(i)[i] = double_batch(1);
  }

  void factor_block(std::size_t first, std::size_t column) {
    std::array<DoubleBatch*, block_rows> rows{};
    std::array<const DoubleBatch*, block_columns> pivots{};
    for (std::size_t r = 0; r < block_rows; ++r) rows[r] = row(first + r);
    for (std::size_t c = 0; c < block_columns; ++c) pivots[c] = row(column + c);
    std::array<Tile<block_columns>, block_rows> sums{};
    for (std::size_t k = 0; k < column; ++k) {
      for (std::size_t r = 0; r < block_rows; ++r) {
        for (std::size_t c = 0; c < block_columns; ++c)
          sums[r][c] = fused(rows[r][k], pivots[c][k], sums[r][c]);
      }
    }
#pragma GCC unroll 3
    for (std::size_t c = 0; c < block_columns; ++c) {
      for (std::size_t r = 0; r < block_rows; ++r) {
        sums[r][c] = rows[r][column + c] - sums[r][c];
        for (std::size_t k = 0; k < c; ++k) sums[r][c] -= sums[r][k] * pivots[c][column + k];
      }
      if (first == column) inverses_[c] = 1 / sqrt(sums[c][c]);
      for (std::size_t r = 0; r < block_rows; ++r) {
        rows[r][column + c] = sums[r][c] =
            first + r < column + c ? DoubleBatch{} : sums[r][c] * inverses_[c];
      }
    }
  }

  const KrigingData* data_ = nullptr;
  std::span<const std::uint32_t> readings_;
  std::size_t size_ = 0;  ///< Padded with readings that are like no other.
  std::vector<DoubleBatch> correlations_;
  std::vector<DoubleBatch> matrix_;
  Tile<block_columns> inverses_{};
};

/// Minus twice the restricted log-likelihood, with the scale and trend at their best.
double model_loss(const KrigingData& data, const Evidence& evidence, std::size_t lane,
                  std::vector<double>& trend) {
  constexpr double ridge = 1e-9;
  const auto terms = static_cast<Eigen::Index>(data.terms);
  Eigen::MatrixXd products(terms + 1, terms + 1);
  for (Eigen::Index i = 0; i < products.size(); ++i) products(i) = evidence.products[i][lane];
  Eigen::MatrixXd gram = products.topLeftCorner(terms, terms);
  gram.diagonal().array() += ridge;
  const Eigen::LLT<Eigen::MatrixXd> factor(gram);
  const Eigen::VectorXd crossed = products.col(terms).head(terms);
  const Eigen::VectorXd factors = factor.solve(crossed);
  trend.assign(factors.begin(), factors.end());
  const double unexplained = products(terms, terms) - factors.dot(crossed);
  double loss = (data.places.size() - data.terms) * std::log(std::max(unexplained, 1e-300));
  for (Eigen::Index i = 0; i < terms; ++i) loss += 2 * std::log(factor.matrixLLT()(i, i));
  return loss + evidence.log_determinant[lane];
}

}  // namespace

KrigingModel likeliest_model(const KrigingData& data) {
  const std::vector<KrigingPatch> groups = divide_readings(data.places, 256);
  BatchFactor factor;
  KrigingModel best{{1, false}, 1, std::vector<double>(data.terms)};
  double least = HUGE_VAL;
  for (const ModelFamily& family : model_families) {
    std::vector<Evidence> evidence(family.nuggets.size());
    for (const KrigingPatch& group : groups) {
      factor.set_readings(data, group.readings, family);
      for (std::size_t i = 0; i < evidence.size(); ++i)
        factor.add_evidence(family.nuggets[i], evidence[i]);
    }
    for (std::size_t lane = 0; lane < family.lengths.size(); ++lane) {
      for (std::size_t i = 0; i < evidence.size(); ++i) {
        KrigingModel model{{family.lengths[lane], family.is_smooth}, family.nuggets[i], {}};
        // Two readings fit all models equally, and rounding must not choose among them.
        if (const double loss = model_loss(data, evidence[i], lane, model.trend);
            loss < least - 1e-6) {
          least = loss;
          best = std::move(model);
        }
      }
    }
  }
  return best;
}

}  // namespace sortie
