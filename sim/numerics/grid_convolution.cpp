#include "sim/numerics/grid_convolution.hpp"

#include <cmath>
#include <numbers>

namespace sortie {
namespace {

std::vector<const double*> rows_of(const std::vector<double>& matrix, std::size_t stride) {
  std::vector<const double*> rows;
  for (std::size_t first = 0; first < matrix.size(); first += stride)
    rows.push_back(&matrix[first]);
  return rows;
}

}  // namespace

/// The period is just long enough that no row wraps onto itself.
GridConvolution::GridConvolution(const LagTable& kernel, std::size_t columns, std::size_t rows)
    : columns_(columns),
      rows_(rows),
      waves_(padded(2 * columns)),
      by_column_(columns * waves_),
      by_wave_(waves_ * padded(columns)),
      spectra_(rows * waves_) {
  const double period = 2.0 * columns - 1;
  for (std::size_t wave = 0; wave < 2 * columns; ++wave) {
    const std::size_t frequency = wave / 2;
    for (std::size_t column = 0; column < columns; ++column) {
      const double angle = 2 * std::numbers::pi * (frequency * column) / period;
      const double cosine = std::cos(angle);
      by_column_[column * waves_ + wave] = by_wave_[wave * padded(columns) + column] =
          wave % 2 == 0 ? cosine : std::sin(angle);
      // Each but the first of the columns and frequencies has a mirror image.
      const double factor = (column > 0 ? 2 : 1) * (frequency > 0 ? 2 : 1) * cosine / period;
      for (std::size_t row = 0; row < rows; ++row)
        spectra_[row * waves_ + wave] += factor * kernel.between(0, 0, row)[column];
    }
  }
}

std::vector<double> GridConvolution::operator()(std::span<const double> values) const {
  const std::size_t stride = padded(columns_);
  const std::vector<const double*> by_column = rows_of(by_column_, waves_);
  const std::vector<const double*> by_wave = rows_of(by_wave_, stride);
  std::vector<double> transforms(rows_ * waves_);
  for (std::size_t row = 0; row < rows_; ++row) {
    add_weighted_rows(std::span(transforms).subspan(row * waves_, waves_),
                      values.subspan(row * stride, columns_), by_column);
  }
  std::vector<double> result(values.size());
  std::vector<double> mixed;
  for (std::size_t row = 0; row < rows_; ++row) {
    mixed.assign(waves_, 0);
    for (std::size_t other = 0; other < rows_; ++other) {
      const double* spectrum = &spectra_[(std::max(row, other) - std::min(row, other)) * waves_];
      const double* transform = &transforms[other * waves_];
      for (std::size_t wave = 0; wave < waves_; ++wave)
        mixed[wave] += spectrum[wave] * transform[wave];
    }
    add_weighted_rows(std::span(result).subspan(row * stride, stride), mixed, by_wave);
  }
  return result;
}

}  // namespace sortie
