#include "sim/numerics/cone.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "sim/numerics/active_set.hpp"
#include "sim/numerics/pivoting.hpp"
#include "sim/numerics/span_basis.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

/// A point inside the cone has one residual, but many sets of weights. A warm start is quicker, and
/// lets the point before have a say in which.
enum class Start { warm, cold };

/// Calls `receive(index, residual, each_weight)` for each point in order. `each_weight(visit)`
/// calls `visit(sample, weight)` for the samples that the point uses.
template <Start From = Start::warm, class Receive>
void solve(Spectra samples, Spectra points, const Receive& receive) {
  const Rays rays(samples);
  ActiveSetSolver sure(rays);
  std::optional<PivotingSolver> quick;
  if (PivotingSolver::suits(rays)) quick.emplace(rays);

  const std::size_t batch_size = quick ? quick->batch_size() : 1;
  for (std::size_t first = 0, total = points.size(); first < total; first += batch_size) {
    throw_if_interrupted();
    const std::size_t count = std::min(batch_size, total - first);
    const Spectra batch{points.values.subspan(first * points.channels, count * points.channels),
                        points.channels};
    if (quick) quick->solve(batch);
    for (std::size_t i = 0; i < count; ++i) {
      const std::optional<Spectrum> residual = quick ? quick->residual(i) : std::nullopt;
      if constexpr (From == Start::cold) sure.start_afresh();
      receive(first + i, residual ? *residual : sure.residual(batch[i]), [&](const auto& visit) {
        const auto unscale = [&](std::size_t ray, double weight) {
          visit(rays.origin(ray).sample, weight / rays.origin(ray).length);
        };
        residual ? quick->each_weight(i, unscale) : sure.each_weight(unscale);
      });
    }
  }
}

/// With many more channels than samples, nearly all of the work is outside the samples' span, where
/// the weights have no say.
bool is_worth_reducing(Spectra samples) {
  return samples.size() > 0 && samples.channels > 16 && 2 * samples.channels > 3 * samples.size();
}

}  // namespace

std::vector<double> cone_distances(Spectra samples, Spectra points) {
  std::vector<double> squares(points.size());
  const auto add_square = [&](std::size_t point, Spectrum residual, const auto& /*weights*/) {
    squares[point] += dot(residual.data(), residual.data(), residual.size());
  };
  if (is_worth_reducing(samples)) {
    const SpanBasis basis(samples);
    const std::vector<double> inside = basis.coordinates(points);
    squares = basis.squares_outside(points, {inside, basis.size()});
    solve({basis.coordinates(samples), basis.size()}, {inside, basis.size()}, add_square);
  } else {
    solve(samples, points, add_square);
  }
  for (double& value : squares) value = std::sqrt(value);
  return squares;
}

std::vector<double> cone_residuals(Spectra samples, Spectra points) {
  std::vector<double> residuals(points.values.begin(), points.values.end());
  if (is_worth_reducing(samples)) {
    const SpanBasis basis(samples);
    const std::vector<double> inside = basis.coordinates(points);
    std::vector<double> mixtures = inside;
    solve({basis.coordinates(samples), basis.size()}, {inside, basis.size()},
          [&](std::size_t point, Spectrum residual, const auto& /*weights*/) {
            for (std::size_t k = 0; k < basis.size(); ++k) {
              mixtures[point * basis.size() + k] -= residual[k];
            }
          });
    basis.subtract({mixtures, basis.size()}, residuals);
  } else {
    solve(samples, points, [&](std::size_t point, Spectrum residual, const auto& /*weights*/) {
      std::copy(residual.begin(), residual.end(), &residuals[point * points.channels]);
    });
  }
  return residuals;
}

std::vector<double> mixture_distances(Spectra readings, Spectra samples, Spectra points) {
  std::vector<double> distances(points.size());
  std::vector<double> gap(points.channels);
  const auto measure = [&](std::size_t point, Spectrum /*residual*/, const auto& each_weight) {
    std::ranges::copy(points[point], gap.begin());
    each_weight([&](std::size_t sample, double weight) {
      const Spectrum spectrum = samples[sample];
      for (std::size_t c = 0; c < gap.size(); ++c) gap[c] -= weight * spectrum[c];
    });
    distances[point] = std::sqrt(dot(gap.data(), gap.data(), gap.size()));
  };
  if (is_worth_reducing(readings)) {
    const SpanBasis basis(readings);
    solve<Start::cold>({basis.coordinates(readings), basis.size()},
                       {basis.coordinates(points), basis.size()}, measure);
  } else {
    solve<Start::cold>(readings, points, measure);
  }
  return distances;
}

}  // namespace sortie
