#include "environments/terrain/generated_layers.hpp"

#include <cmath>
#include <complex>
#include <numbers>

#include <Eigen/Core>
#include <boost/random/normal_distribution.hpp>

#include "sim/numerics/spread.hpp"

namespace sortie {
namespace {

constexpr Eigen::Index wave_count = 384;

struct Wave {
  Position frequency;  ///< In radians a metre.
  std::complex<double> at_origin;
};

/// The share of the variance above a frequency w is (1 + (w / κ)²)^−ν. Waves take equal steps of
/// a root of that share, so that fine detail has many too.
std::vector<Wave> draw_waves(const LayerOptions& layer, RandomStream& random) {
  const double order = 2.5 - 2 * layer.roughness;
  const double kappa = std::sqrt(2 * order) / *layer.length_scale;
  const double power = 1 + 2 * order;
  const auto turn = [&] { return 2 * std::numbers::pi * random.uniform(); };
  std::vector<Wave> waves;
  for (Eigen::Index i = 0; i < wave_count; ++i) {
    const double root = (i + 1 - random.uniform()) / wave_count;
    const auto frequency =
        std::polar(kappa * std::sqrt(std::pow(root, -power / order) - 1), turn());
    waves.push_back({{frequency.real(), frequency.imag()},
                     std::polar(std::pow(root, (power - 1) / 2), turn())});
  }
  return waves;
}

/// Each wave is a product of one along x and one along y, so their sum is a product of matrices.
void add_on_grid(const MapGrid& grid, std::span<const Wave> waves, std::vector<double>& values) {
  constexpr std::int32_t block = 1024;
  const auto factors = [&](const MapGrid::Axis& axis, std::int32_t first, Coordinate along) {
    const bool is_x = along == &Position::x;
    Eigen::MatrixXd matrix(std::min(block, axis.cells - first), 2 * wave_count);
    for (Eigen::Index k = 0; k < wave_count; ++k) {
      const double angle = waves[k].frequency.*along * axis.metres;
      const std::complex<double> step = std::polar(1.0, angle);
      std::complex<double> value = std::polar(1.0, angle * first) * (is_x ? waves[k].at_origin : 1);
      for (Eigen::Index i = 0; i < matrix.rows(); ++i, value *= step) {
        matrix(i, 2 * k) = value.real();
        matrix(i, 2 * k + 1) = is_x ? value.imag() : -value.imag();
      }
    }
    return matrix;
  };
  Eigen::Map<Eigen::MatrixXd> field(values.data(), grid.x.cells, grid.y.cells);
  for (std::int32_t row = 0; row < grid.y.cells; row += block) {
    const Eigen::MatrixXd along = factors(grid.y, row, &Position::y);
    for (std::int32_t column = 0; column < grid.x.cells; column += block) {
      const Eigen::MatrixXd across = factors(grid.x, column, &Position::x);
      field.block(column, row, across.rows(), along.rows()).noalias() = across * along.transpose();
    }
  }
}

/// Catmull and Rom's, for a point so many steps away.
double cubic_weight(double steps) {
  const double t = std::abs(steps);
  return t < 1 ? 1 + t * t * (1.5 * t - 2.5) : 2 + t * (t * (2.5 - 0.5 * t) - 4);
}

}  // namespace

SiteValues random_layer(const Sites& sites, const LayerOptions& layer, RandomStream random) {
  const std::vector<Wave> waves = draw_waves(layer, random);
  std::vector<double> values(sites.size());
  if (!sites.is_scattered()) add_on_grid(sites.grid, waves, values);
  for (std::uint32_t site = 0; sites.is_scattered() && site < values.size(); ++site) {
    const Position at = sites.in_metres(site);
    for (const auto& [frequency, at_origin] : waves)
      values[site] += (at_origin * std::polar(1.0, frequency.x * at.x + frequency.y * at.y)).real();
  }
  const Spread spread = spread_of(values);
  const double scale = layer.sd / std::max(std::sqrt(spread.variance), 1e-100);
  for (double& value : values) value = layer.mean + (value - spread.mean) * scale;
  return std::make_shared<const std::vector<double>>(std::move(values));
}

SiteValues coarse_copy(const Sites& sites, const std::vector<double>& values,
                       const LayerOptions& layer, RandomStream random) {
  const std::int32_t factor = layer.factor;
  const MapGrid blocks{{(sites.grid.x.cells + factor - 1) / factor},
                       {(sites.grid.y.cells + factor - 1) / factor}};
  std::vector<double> means(blocks.cells());
  std::vector<std::uint32_t> counts(means.size());
  for (std::uint32_t site = 0; site < values.size(); ++site) {
    if (std::isnan(values[site])) continue;
    const MapCell cell = sites.cell(site);
    const std::uint32_t block = blocks.index({cell.column / factor, cell.row / factor});
    means[block] += values[site];
    ++counts[block];
  }
  boost::random::normal_distribution<double> normal;
  for (std::size_t block = 0; block < means.size(); ++block)
    means[block] = means[block] / std::max(counts[block], 1U) + layer.noise * normal(random);

  std::vector<double> copy(values.size());
  for (std::uint32_t site = 0; site < copy.size(); ++site) {
    const MapCell cell = sites.cell(site);
    const Position at{(cell.column + 0.5) / factor - 0.5, (cell.row + 0.5) / factor - 0.5};
    const std::uint32_t own = blocks.index({cell.column / factor, cell.row / factor});
    for (int row = -1; row <= 2; ++row) {
      for (int column = -1; column <= 2; ++column) {
        const Position near{std::floor(at.x) + column, std::floor(at.y) + row};
        const std::uint32_t block =
            blocks.index({blocks.x.nearest(near.x), blocks.y.nearest(near.y)});
        copy[site] += cubic_weight(at.x - near.x) * cubic_weight(at.y - near.y) *
                      means[counts[block] > 0 ? block : own];
      }
    }
    if (counts[own] == 0) copy[site] = NAN;
  }
  return std::make_shared<const std::vector<double>>(std::move(copy));
}

}  // namespace sortie
