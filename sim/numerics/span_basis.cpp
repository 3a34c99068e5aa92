#include "sim/numerics/span_basis.hpp"

#include <algorithm>

#include <Eigen/QR>

#include "sim/numerics/batch.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

using Columns = Eigen::Map<Eigen::MatrixXd>;
using ConstColumns = Eigen::Map<const Eigen::MatrixXd>;

ConstColumns columns_of(Spectra spectra) {
  return {spectra.values.data(), static_cast<Eigen::Index>(spectra.channels),
          static_cast<Eigen::Index>(spectra.size())};
}

}  // namespace

SpanBasis::SpanBasis(Spectra samples)
    : size_(samples.size()), channels_(samples.channels), axes_(size_ * channels_) {
  const Eigen::HouseholderQR<Eigen::MatrixXd> factors(columns_of(samples));
  Columns axes(axes_.data(), channels_, size_);
  axes.setIdentity();
  axes.applyOnTheLeft(factors.householderQ());
}

std::vector<double> SpanBasis::coordinates(Spectra points) const {
  constexpr std::size_t block_points = 256;
  std::vector<double> values(points.size() * size_);
  for (std::size_t first = 0; first < points.size(); first += block_points) {
    throw_if_interrupted();
    const std::size_t count = std::min(block_points, points.size() - first);
    Columns(&values[first * size_], size_, count).noalias() =
        columns_of({axes_, channels_}).transpose() * columns_of(points).middleCols(first, count);
  }
  return values;
}

void SpanBasis::subtract(Spectra coordinates, std::span<double> spectra) const {
  Columns(spectra.data(), channels_, coordinates.size()).noalias() -=
      columns_of({axes_, channels_}) * columns_of(coordinates);
}

std::vector<double> SpanBasis::squares_outside(Spectra points, Spectra coordinates) const {
  const auto square = [](Spectrum v) { return dot(v.data(), v.data(), v.size()); };
  std::vector<double> squares(points.size());
  for (std::size_t i = 0; i < squares.size(); ++i) {
    throw_if_interrupted();
    const double whole = square(points[i]);
    squares[i] = whole - square(coordinates[i]);
    // Pythagoras loses its digits for a point that lies almost in the span.
    if (squares[i] < 1e-8 * whole) {
      std::vector<double> outside(points[i].begin(), points[i].end());
      subtract({coordinates[i], size_}, outside);
      squares[i] = square(outside);
    }
  }
  return squares;
}

}  // namespace sortie
