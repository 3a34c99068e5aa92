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

/// One point's fit, by each solver.
struct QuickFit {
  const PivotingSolver& solver;
  std::size_t point;
  std::size_t rays;

  double residual(std::size_t channel) const { return solver.residual(point, channel); }
  double squared_residual() const { return solver.squared_residual(point); }
  void each_weight(const auto& visit) const {
    for (std::size_t ray = 0; ray < rays; ++ray) {
      if (const double weight = solver.weight(point, ray); weight > 0) visit(ray, weight);
    }
  }
};

struct SureFit {
  const ActiveSetSolver& solver;
  Spectrum rest;

  double residual(std::size_t channel) const { return rest[channel]; }
  double squared_residual() const { return dot(rest.data(), rest.data(), rest.size()); }
  void each_weight(const auto& visit) const { solver.each_weight(visit); }
};

/// Calls `receive(index, fit)` for each point in order.
template <Start From = Start::warm, class Receive>
void solve(const Rays& rays, Spectra points, const Receive& receive) {
  ActiveSetSolver sure(rays);
  std::optional<PivotingSolver> quick;
  if (PivotingSolver::suits(rays)) quick.emplace(rays);
  const std::size_t batch_size = quick ? PivotingSolver::batch_size : 1;
  for (std::size_t first = 0, total = points.size(); first < total; first += batch_size) {
    throw_if_interrupted();
    const std::size_t count = std::min(batch_size, total - first);
    const Spectra batch{points.values.subspan(first * points.channels, count * points.channels),
                        points.channels};
    if (quick) quick->solve(batch);
    for (std::size_t i = 0; i < count; ++i) {
      if (quick && quick->is_certified(i)) {
        receive(first + i, QuickFit{*quick, i, rays.size()});
        continue;
      }
      if constexpr (From == Start::cold) sure.start_afresh();
      receive(first + i, SureFit{sure, sure.residual(batch[i])});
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
  const auto add_square = [&](std::size_t point, const auto& fit) {
    squares[point] += fit.squared_residual();
  };
  if (is_worth_reducing(samples)) {
    const SpanBasis basis(samples);
    const std::vector<double> inside = basis.coordinates(points);
    squares = basis.squares_outside(points, {inside, basis.size()});
    solve(Rays({basis.coordinates(samples), basis.size()}), {inside, basis.size()}, add_square);
  } else {
    solve(Rays(samples), points, add_square);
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
    solve(Rays({basis.coordinates(samples), basis.size()}), {inside, basis.size()},
          [&](std::size_t point, const auto& fit) {
            for (std::size_t k = 0; k < basis.size(); ++k) {
              mixtures[point * basis.size() + k] -= fit.residual(k);
            }
          });
    basis.subtract({mixtures, basis.size()}, residuals);
  } else {
    solve(Rays(samples), points, [&](std::size_t point, const auto& fit) {
      for (std::size_t c = 0; c < points.channels; ++c)
        residuals[point * points.channels + c] = fit.residual(c);
    });
  }
  return residuals;
}

std::vector<double> mixture_distances(Spectra readings, Spectra samples, Spectra points) {
  std::vector<double> distances(points.size());
  std::vector<double> gap(points.channels);
  const auto measure = [&](const Rays& rays, Spectra fitted) {
    solve<Start::cold>(rays, fitted, [&](std::size_t point, const auto& fit) {
      std::ranges::copy(points[point], gap.begin());
      fit.each_weight([&](std::size_t ray, double ray_weight) {
        const Spectrum spectrum = samples[rays.origin(ray).sample];
        const double weight = ray_weight / rays.origin(ray).length;
        for (std::size_t c = 0; c < gap.size(); ++c) gap[c] -= weight * spectrum[c];
      });
      distances[point] = std::sqrt(dot(gap.data(), gap.data(), gap.size()));
    });
  };
  if (is_worth_reducing(readings)) {
    const SpanBasis basis(readings);
    measure(Rays({basis.coordinates(readings), basis.size()}),
            {basis.coordinates(points), basis.size()});
  } else {
    measure(Rays(readings), points);
  }
  return distances;
}

}  // namespace sortie
