#include "sim/numerics/pivoting.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace sortie {
namespace {

constexpr std::size_t largest_batch = 16;
/// A ray whose squared distance from the span of the used ones is below this lies in it.
constexpr double in_span = 1e-11;
/// A smaller change in the squared residual, relative to the point's square, is rounding.
constexpr double least_change = 1e-24;
/// A certified residual's length is right to about this fraction of the point's.
constexpr double tolerance = 1e-9;

/// How much a sweep would change the squared residual, where it is called for. Negative weights are
/// put first, which nearly always keeps the steps from going round in circles.
DoubleBatch urgency(DoubleBatch values, DoubleBatch diagonal) {
  const DoubleBatch change = values * magnitude(values) / diagonal;
  return diagonal > in_span ? change : diagonal < -0.5 ? 1e6 * change : DoubleBatch{};
}

}  // namespace

PivotingSolver::PivotingSolver(const Rays& rays)
    : rays_(rays),
      width_(rays.width()),
      most_steps_(8 + 4 * std::min(rays.size(), rays.channels())),
      gram_(rays.size() * width_),
      first_diagonal_(width_),
      fits_(std::clamp<std::size_t>(400 / width_, 1, largest_batch)),
      weights_(width_),
      residuals_(fits_.size() * padded(rays.channels())),
      certified_(fits_.size()) {
  for (std::size_t j = 0; j < rays.size(); ++j) {
    for (std::size_t c = 0; c < rays.channels(); ++c) {
      add_multiple(&gram_[j * width_], rays[j][c], rays.channel(c), width_);
    }
    first_diagonal_[j] = gram_[j * width_ + j];
  }
  for (Fit& fit : fits_) {
    fit.values.resize(width_);
    fit.diagonal.resize(width_);
    fit.updates.resize(most_steps_ * width_);
    fit.reciprocals.resize(most_steps_);
  }
}

void PivotingSolver::solve(Spectra batch) {
  rays_.with_tile([&](auto batches) { solve_in_tiles<batches()>(batch); });
}

std::optional<Spectrum> PivotingSolver::residual(std::size_t point) {
  if (certified_[point] == 0) return std::nullopt;
  return Spectrum(&residuals_[point * padded(rays_.channels())], rays_.channels());
}

template <std::size_t Batches>
void PivotingSolver::solve_in_tiles(Spectra batch) {
  const std::size_t points = batch.size();
  std::array<Fit*, largest_batch> open{};
  std::size_t count = 0;
  for (std::size_t i = 0; i < points; ++i) {
    fits_[i].point = batch[i];
    open[count] = &fits_[i];
    count += start<Batches>(fits_[i]);
  }
  for (std::size_t step = 0; step < most_steps_ && count > 0; ++step) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
      open[kept] = open[i];
      kept += sweep<Batches>(*open[i], step);
    }
    count = kept;
  }
  for (std::size_t i = 0; i < points; ++i) certified_[i] = certify<Batches>(fits_[i]);
}

template <std::size_t Batches>
bool PivotingSolver::start(Fit& fit) const {
  fit.square = dot(fit.point.data(), fit.point.data(), fit.point.size());
  Largest largest;
  for (std::size_t first = 0; first < width_; first += Batches * doubles_per_batch) {
    const Tile<Batches> values = rays_.products<Batches>(first, fit.point.data());
    for (std::size_t p = 0, at = first; p < Batches; ++p, at += doubles_per_batch) {
      const DoubleBatch diagonal = load_batch(&first_diagonal_[at]);
      store_batch(&fit.values[at], values[p]);
      store_batch(&fit.diagonal[at], diagonal);
      largest.offer(urgency(values[p], diagonal), at);
    }
  }
  fit.next_ray = largest.index();
  return largest.exceeds(least_change * fit.square);
}

// With h the pivot, a sweep subtracts u uᵀ / h, where u is the ray's column with h − sign(h) in
// place of h. That is right everywhere but at the pivot itself, which becomes −1 / h.
template <std::size_t Batches>
bool PivotingSolver::sweep(Fit& fit, std::size_t step) const {
  const std::size_t ray = fit.next_ray;
  const std::size_t width = width_;
  double* const values = fit.values.data();
  double* const diagonal = fit.diagonal.data();
  double* const updates = fit.updates.data();
  const double pivot = diagonal[ray];
  const double reciprocal = fit.reciprocals[step] = 1 / pivot;
  const double shift = values[ray] * reciprocal;
  const double own_entry = pivot - std::copysign(1.0, pivot);

  Largest largest;
  for (std::size_t first = 0; first < width; first += Batches * doubles_per_batch) {
    Tile<Batches> column = load_tile<Batches>(&gram_[ray * width + first]);
    for (std::size_t m = 0; m < step; ++m) {
      const double* earlier = updates + m * width;
      accumulate(column, -earlier[ray] * fit.reciprocals[m], earlier + first);
    }
    for (std::size_t p = 0, at = first; p < Batches; ++p, at += doubles_per_batch) {
      const DoubleMask is_pivot = numbers_from(at) == static_cast<std::int64_t>(ray);
      const DoubleBatch update = is_pivot ? own_entry : column[p];
      const DoubleBatch new_values = load_batch(values + at) - shift * update;
      const DoubleBatch new_diagonal =
          is_pivot ? -reciprocal : load_batch(diagonal + at) - reciprocal * update * update;
      store_batch(updates + step * width + at, update);
      store_batch(values + at, new_values);
      store_batch(diagonal + at, new_diagonal);
      largest.offer(urgency(new_values, new_diagonal), at);
    }
  }
  fit.next_ray = largest.index();
  return largest.exceeds(least_change * fit.square);
}

// The residual is computed afresh from weights ≥ 0, so it owes nothing to the sweeps' rounding. It
// is the least if no ray points along it and the rays with weight are square to it.
template <std::size_t Batches>
bool PivotingSolver::certify(const Fit& fit) {
  const std::size_t channels = rays_.channels();
  for (std::size_t at = 0; at < width_; at += doubles_per_batch) {
    const DoubleBatch weights = larger(load_batch(&fit.values[at]), DoubleBatch{});
    store_batch(&weights_[at], load_batch(&fit.diagonal[at]) < -0.5 ? weights : DoubleBatch{});
  }
  double* residual = &residuals_[(&fit - fits_.data()) * padded(channels)];
  double square = 0;
  for (std::size_t c = 0; c < channels; ++c) {
    DoubleBatch mixture{};
    for (std::size_t first = 0; first < width_; first += Batches * doubles_per_batch) {
      for (std::size_t p = 0, at = first; p < Batches; ++p, at += doubles_per_batch) {
        mixture += load_batch(&weights_[at]) * load_batch(rays_.channel(c) + at);
      }
    }
    residual[c] = fit.point[c] - sum_of(mixture);
    square += residual[c] * residual[c];
  }

  DoubleBatch steepest{};
  for (std::size_t first = 0; first < width_; first += Batches * doubles_per_batch) {
    const Tile<Batches> slopes = rays_.products<Batches>(first, residual);
    for (std::size_t p = 0, at = first; p < Batches; ++p, at += doubles_per_batch) {
      steepest = larger(steepest, load_batch(&weights_[at]) > 0 ? magnitude(slopes[p]) : slopes[p]);
    }
  }
  const double slope = greatest(steepest) / tolerance;
  return std::isfinite(square) &&
         (slope * slope <= square || square <= 1e-4 * tolerance * tolerance * fit.square);
}

}  // namespace sortie
