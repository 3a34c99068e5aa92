#include "sim/numerics/pivoting.hpp"

#include <cmath>
#include <cstdint>

namespace sortie {
namespace {

/// A smaller change in the squared residual, relative to the point's square, is rounding.
constexpr double least_change = 1e-24;
/// A certified residual's length is right to about this fraction of the point's.
constexpr double tolerance = 1e-9;

/// Σ factors[k] × rows[k]
template <class Row>
Row combination(const double* factors, std::span<const Row> rows) {
  Row sums{};
  for (const Row& row : rows) {
    const DoubleBatch factor = double_batch(*factors++);
#pragma GCC unroll 8
    for (std::size_t p = 0; p < sums.size(); ++p) sums[p] = fused(factor, row[p], sums[p]);
  }
  return sums;
}

template <class Row>
Row squared_lengths(const std::vector<Row>& rows) {
  Row sums{};
  for (const Row& row : rows) {
#pragma GCC unroll 8
    for (std::size_t p = 0; p < sums.size(); ++p) sums[p] = fused(row[p], row[p], sums[p]);
  }
  return sums;
}

/// Reads `rows` of `columns` numbers each, and writes each column as a row, `to_stride` apart.
void transpose(const void* source, std::size_t rows, std::size_t columns, void* target,
               std::size_t to_stride) {
  const auto* const from = static_cast<const double*>(source);
  auto* const to = static_cast<double*>(target);
  const std::size_t whole_rows = rows - rows % doubles_per_batch;
  const std::size_t whole_columns = columns - columns % doubles_per_batch;
  for (std::size_t row = 0; row < whole_rows; row += doubles_per_batch) {
    for (std::size_t column = 0; column < whole_columns; column += doubles_per_batch) {
      Tile<doubles_per_batch> square;
      for (std::size_t k = 0; k < square.size(); ++k)
        square[k] = load_batch(from + (row + k) * columns + column);
      square = transposed(square);
      for (std::size_t k = 0; k < square.size(); ++k)
        store_batch(to + (column + k) * to_stride + row, square[k]);
    }
  }
  for (std::size_t column = whole_rows < rows ? 0 : whole_columns; column < columns; ++column) {
    for (std::size_t row = column < whole_columns ? whole_rows : 0; row < rows; ++row) {
      to[column * to_stride + row] = from[row * columns + column];
    }
  }
}

}  // namespace

PivotingSolver::PivotingSolver(const Rays& rays)
    : rays_(rays),
      most_steps_(8 + 4 * std::min(rays.size(), rays.channels())),
      walkers_(std::clamp<std::size_t>(800 / rays.width(), 1, batch_size)),
      faces_(rays, most_steps_ * walkers_),
      points_(rays.channels()),
      residuals_(rays.channels()),
      by_ray_(rays.width()),
      values_(batch_size * rays.width()) {}

void PivotingSolver::solve(Spectra batch) {
  const std::size_t points = batch.size();
  const std::size_t width = rays_.width();
  transpose(batch.values.data(), points, batch.channels, points_.data(), batch_size);
  start();
  transpose(by_ray_.data(), width, batch_size, values_.data(), width);
  for (std::size_t first = 0; first < points; first += walkers_) {
    faces_.make_room();
    rays_.with_tile(
        [&](auto batches) { walk<batches()>(first, std::min(walkers_, points - first)); });
  }
  transpose(values_.data(), batch_size, width, by_ray_.data(), batch_size);
  certify();
}

void PivotingSolver::start() {
  point_squares_ = squared_lengths(points_);
  first_rays_ = {};
  for (std::size_t ray = 0; ray < rays_.size(); ++ray) {
    const Row values = combination<Row>(rays_[ray], points_);
#pragma GCC unroll 8
    for (std::size_t p = 0; p < values.size(); ++p) {
      by_ray_[ray][p] = values[p];
      first_rays_[p] =
          larger(first_rays_[p],
                 Largest::marked(values[p], DoubleMask{} + static_cast<std::int64_t>(ray)));
    }
  }
}

template <std::size_t Batches>
void PivotingSolver::walk(std::size_t first_point, std::size_t points) {
  struct Walker {
    double* values;
    double least_change;
    std::uint32_t ray;
    ConeFaces::Face face;
    const ConeFaces::Sweep* sweep;
  };
  constexpr std::size_t tile = Batches * doubles_per_batch;
  const std::size_t width = rays_.width();
  std::array<Walker, batch_size> walkers{};
  std::array<Walker*, batch_size> open{};
  std::size_t count = 0;
  for (std::size_t i = 0, point = first_point; i < points; ++i, ++point) {
    const double largest = at(first_rays_, point);
    walkers[i] = {&values_[point * width], least_change * at(point_squares_, point),
                  Largest::index_of(largest), ConeFaces::apex, nullptr};
    open[count] = &walkers[i];
    count += largest * largest > walkers[i].least_change;
  }
  for (std::size_t step = 0; step < most_steps_ && count > 0; ++step) {
    const std::span stepping(open.data(), std::exchange(count, 0));
    for (Walker* walker : stepping) walker->sweep = &faces_.sweep(walker->face, walker->ray);
    for (Walker* walker : stepping) {
      const ConeFaces::Sweep sweep = *walker->sweep;
      double* const values = walker->values;
      const DoubleBatch shift = double_batch(-values[walker->ray] * sweep.reciprocal);
      Largest largest;
      for (std::size_t first = 0; first < width; first += tile) {
#pragma GCC unroll 6
        for (std::size_t at = first; at < first + tile; at += doubles_per_batch) {
          const DoubleBatch value =
              fused(shift, load_batch(sweep.update + at), load_batch(values + at));
          store_batch(values + at, value);
          largest.offer(value * magnitude(value) * load_batch(sweep.urgencies + at), at);
        }
      }
      walker->face = sweep.to;
      walker->ray = largest.index();
      open[count] = walker;
      count += largest.exceeds(walker->least_change);
    }
  }
  for (const Walker& walker : std::span(walkers).first(points)) {
    const double* const urgencies = faces_.urgencies(walker.face);
    for (std::size_t at = 0; at < width; at += doubles_per_batch) {
      const DoubleBatch weights = larger(load_batch(walker.values + at), DoubleBatch{});
      store_batch(walker.values + at, load_batch(urgencies + at) < 0 ? weights : DoubleBatch{});
    }
  }
}

// The residual is computed afresh from weights ≥ 0, so it owes nothing to the sweeps' rounding. It
// is the least if no ray points along it and the rays with weight are square to it.
void PivotingSolver::certify() {
  const std::span<const Row> weights = std::span(by_ray_).first(rays_.size());
  for (std::size_t c = 0; c < points_.size(); ++c) {
    const Row mixture = combination(rays_.channel(c), weights);
#pragma GCC unroll 8
    for (std::size_t p = 0; p < mixture.size(); ++p) residuals_[c][p] = points_[c][p] - mixture[p];
  }
  squares_ = squared_lengths(residuals_);
  Row steepest{};
  for (std::size_t ray = 0; ray < weights.size(); ++ray) {
    const Row slopes = combination<Row>(rays_[ray], residuals_);
#pragma GCC unroll 8
    for (std::size_t p = 0; p < slopes.size(); ++p) {
      steepest[p] = larger(steepest[p], weights[ray][p] > 0 ? magnitude(slopes[p]) : slopes[p]);
    }
  }
  for (std::size_t p = 0; p < steepest.size(); ++p) {
    const DoubleBatch slope = steepest[p] * (1 / tolerance);
    const DoubleMask is_least = (slope * slope <= squares_[p]) |
                                (squares_[p] <= 1e-4 * tolerance * tolerance * point_squares_[p]);
    certified_[p] = (is_least & (squares_[p] < HUGE_VAL)) ? double_batch(1) : DoubleBatch{};
  }
}

}  // namespace sortie
