#include "sim/numerics/active_set.hpp"

#include <algorithm>
#include <cmath>

namespace sortie {
namespace {

/// Relative sizes below this are rounding error.
constexpr double negligible = 1e-14;
/// A ray this near the span of the others adds nothing to it.
constexpr double dependent = 1e-13;
/// Starting afresh this often keeps rounding from building up in the factors.
constexpr std::size_t points_per_factorisation = 64;

}  // namespace

ActiveSetSolver::ActiveSetSolver(const Rays& rays)
    : rays_(rays),
      width_(padded(rays.channels())),
      capacity_(std::min(rays.size(), rays.channels())),
      axes_(capacity_ * width_),
      columns_(capacity_ * capacity_),
      coordinates_(capacity_),
      weights_(capacity_),
      proposal_(capacity_),
      slopes_(rays.width()),
      point_(width_),
      residual_(width_),
      overlaps_(capacity_) {}

Spectrum ActiveSetSolver::residual(Spectrum point) {
  std::copy(point.begin(), point.end(), point_.begin());
  if (solved_++ % points_per_factorisation == 0) start_afresh();
  start_from_last_set();

  const double floor = negligible * std::sqrt(dot(point_.data(), point_.data(), width_));
  // Each step shortens the residual, so only rounding could lead back to an earlier set.
  for (std::size_t steps_left = 30 * (capacity_ + 1);; --steps_left) {
    update_residual();
    const double length = std::sqrt(dot(residual_.data(), residual_.data(), width_));
    if (length <= floor || steps_left == 0 || !add_steepest_ray(negligible * length)) break;
    restore_feasibility();
  }
  return {residual_.data(), point.size()};
}

void ActiveSetSolver::start_from_last_set() {
  for (std::size_t k = 0; k < used_.size(); ++k) {
    coordinates_[k] = dot(axis(k), point_.data(), width_);
  }
  while (!used_.empty()) {
    solve_unconstrained();
    const auto least = std::min_element(proposal_.begin(), proposal_.begin() + used_.size());
    if (*least > 0) break;
    drop(least - proposal_.begin());
  }
  weights_.swap(proposal_);
}

void ActiveSetSolver::solve_unconstrained() {
  std::copy_n(coordinates_.begin(), used_.size(), proposal_.begin());
  for (std::size_t k = used_.size(); k-- > 0;) {
    const double* ray = column(k);
    const double weight = proposal_[k] /= ray[k];
    for (std::size_t i = 0; i < k; ++i) proposal_[i] -= weight * ray[i];
  }
}

// The second pass makes the residual orthogonal to the used rays relative to its own length, which
// may be far less than the point's.
void ActiveSetSolver::update_residual() {
  residual_ = point_;
  for (std::size_t k = 0; k < used_.size(); ++k) {
    add_multiple(residual_.data(), -coordinates_[k], axis(k), width_);
  }
  remove_components(residual_.data(), overlaps_.data());
}

void ActiveSetSolver::remove_components(double* vector, double* components) {
  for (std::size_t k = 0; k < used_.size(); ++k) components[k] = dot(axis(k), vector, width_);
  for (std::size_t k = 0; k < used_.size(); ++k) {
    add_multiple(vector, -components[k], axis(k), width_);
  }
}

bool ActiveSetSolver::add_steepest_ray(double least_slope) {
  if (used_.size() == capacity_) return false;
  Largest steepest;
  rays_.with_tile([&](auto batches) {
    for (std::size_t first = 0; first < slopes_.size(); first += batches() * doubles_per_batch) {
      const auto slopes = rays_.products<batches()>(first, residual_.data());
      for (std::size_t p = 0; p < batches(); ++p) {
        store_batch(&slopes_[first + p * doubles_per_batch], slopes[p]);
        steepest.offer(slopes[p], first + p * doubles_per_batch);
      }
    }
  });
  if (!steepest.exceeds(least_slope)) return false;
  for (std::size_t ray = steepest.index(); slopes_[ray] > least_slope;) {
    if (add(ray)) return true;
    slopes_[ray] = 0;
    ray = std::max_element(slopes_.begin(), slopes_.end()) - slopes_.begin();
  }
  return false;
}

// Gram–Schmidt, twice.
bool ActiveSetSolver::add(std::size_t ray) {
  const std::size_t k = used_.size();
  double* fresh = axis(k);
  std::copy_n(rays_[ray], width_, fresh);
  remove_components(fresh, column(k));
  remove_components(fresh, overlaps_.data());
  for (std::size_t i = 0; i < k; ++i) column(k)[i] += overlaps_[i];

  const double length = std::sqrt(dot(fresh, fresh, width_));
  if (length < dependent) return false;
  const double scale = 1 / length;
  for (std::size_t c = 0; c < width_; ++c) fresh[c] *= scale;
  coordinates_[k] = dot(fresh, residual_.data(), width_);
  if (coordinates_[k] <= 0) return false;
  column(k)[k] = length;
  weights_[k] = 0;
  used_.push_back(ray);
  return true;
}

// Givens rotations make R triangular again.
void ActiveSetSolver::drop(std::size_t k) {
  used_.erase(used_.begin() + k);
  for (std::size_t i = k; i < used_.size(); ++i) {
    const double* next = column(i + 1);
    const double scale = 1 / std::sqrt(next[i] * next[i] + next[i + 1] * next[i + 1]);
    const double cosine = next[i] * scale;
    const double sine = next[i + 1] * scale;
    const auto rotate = [cosine, sine](auto& upper, auto& lower) {
      const auto rotated = cosine * upper + sine * lower;
      lower = cosine * lower - sine * upper;
      upper = rotated;
    };
    for (std::size_t j = i + 1; j <= used_.size(); ++j) rotate(column(j)[i], column(j)[i + 1]);
    for (std::size_t c = 0; c < width_; c += doubles_per_batch) {
      DoubleBatch upper = load_batch(axis(i) + c);
      DoubleBatch lower = load_batch(axis(i + 1) + c);
      rotate(upper, lower);
      store_batch(axis(i) + c, upper);
      store_batch(axis(i + 1) + c, lower);
    }
    rotate(coordinates_[i], coordinates_[i + 1]);
    std::copy_n(next, i + 1, column(i));
    weights_[i] = weights_[i + 1];
  }
}

// Moves the weights towards least squares, dropping each ray whose weight reaches zero on the way.
void ActiveSetSolver::restore_feasibility() {
  while (true) {
    solve_unconstrained();
    std::size_t blocking = used_.size();
    double step = 1;
    for (std::size_t k = 0; k < used_.size(); ++k) {
      if (proposal_[k] >= 0) continue;
      const double reach = weights_[k] / (weights_[k] - proposal_[k]);
      if (reach <= step) {
        step = reach;
        blocking = k;
      }
    }
    if (blocking == used_.size()) return weights_.swap(proposal_);
    for (std::size_t k = 0; k < used_.size(); ++k) {
      weights_[k] = std::max(0.0, weights_[k] + step * (proposal_[k] - weights_[k]));
    }
    drop(blocking);
  }
}

}  // namespace sortie
