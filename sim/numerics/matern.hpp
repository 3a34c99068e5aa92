// How alike a field's values are at two places, by the distance between them.
#pragma once

#include <numbers>
#include <span>
#include <vector>

#include "sim/numerics/batch_math.hpp"
#include "sim/position.hpp"

namespace sortie {

/// Matérn's correlation of order 3/2 if it is smooth, and otherwise of order 1/2.
struct Matern {
  double length;
  bool is_smooth;

  /// `lengths` is the distance over the length.
  static DoubleBatch at(DoubleBatch lengths, bool is_smooth) {
    const DoubleBatch a = is_smooth ? lengths * std::numbers::sqrt3 : lengths;
    return is_smooth ? (1 + a) * exp(-a) : exp(-a);
  }

  DoubleBatch operator()(DoubleBatch dx, DoubleBatch dy) const {
    return at(sqrt(dx * dx + dy * dy) * (1 / length), is_smooth);
  }
};

/// The correlation between the cells of a grid, which depends only on how far apart they are.
class LagTable {
 public:
  /// `step` is a cell's width and height.
  LagTable(Matern correlation, std::size_t columns, std::size_t rows, Position step)
      : columns_(columns),
        stride_(padded(2 * columns + doubles_per_batch)),
        values_(stride_ * rows) {
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t i = 0; i < stride_; i += doubles_per_batch) {
        const DoubleBatch across = DoubleBatch{0, 1, 2, 3} + (1.0 * i - columns);
        store_batch(&values_[row * stride_ + i],
                    correlation(across * step.x, double_batch(row * step.y)));
      }
    }
  }

  /// Between one cell and those of a row, from its column 0. A batch more may be read.
  const double* between(std::size_t column, std::size_t row, std::size_t other_row) const {
    return &values_[(std::max(row, other_row) - std::min(row, other_row)) * stride_ + columns_ -
                    column];
  }

  LagTable squared() const {
    LagTable table = *this;
    for (double& value : table.values_) value *= value;
    return table;
  }

 private:
  std::size_t columns_;
  std::size_t stride_;
  std::vector<double> values_;
};

/// sums[i] += Σ weights[k] · rows[k][first + i]. The size of `sums` is a whole number of batches.
inline void add_weighted_rows(std::span<double> sums, std::span<const double> weights,
                              std::span<const double* const> rows, std::size_t first = 0) {
  const auto add_tile = [&]<std::size_t Batches>(std::size_t at, Tile<Batches> tile) {
    for (std::size_t k = 0; k < weights.size(); ++k) {
      const double* row = rows[k] + first + at;
      for (std::size_t b = 0; b < Batches; ++b)
        tile[b] = fused(double_batch(weights[k]), load_batch(row + b * doubles_per_batch), tile[b]);
    }
    for (std::size_t b = 0; b < Batches; ++b)
      store_batch(&sums[at + b * doubles_per_batch], tile[b]);
  };
  std::size_t at = 0;
  for (; at + 5 * doubles_per_batch <= sums.size(); at += 5 * doubles_per_batch)
    add_tile(at, load_tile<5>(&sums[at]));
  for (; at < sums.size(); at += doubles_per_batch) add_tile(at, load_tile<1>(&sums[at]));
}

}  // namespace sortie
