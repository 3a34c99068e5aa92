#include "agents/models/raster/cone_face.hpp"

#include <algorithm>

#include "sim/numerics/batch.hpp"

namespace sortie {

double dot(Spectrum a, Spectrum b) { return dot(a.data(), b.data(), a.size()); }
double length(Spectrum a) { return std::sqrt(dot(a, a)); }

bool is_on_face(Spectrum ray, Spectrum residual, double distance) {
  return dot(ray, residual) >= -1e-6 * distance;
}

void ConeFace::find(Spectra rays, Spectrum point, Spectrum residual) {
  const std::size_t d = point.size();
  const double distance = length(residual);
  direction_.clear();
  for (const double part : residual) direction_.push_back(static_cast<float>(part / distance));

  // Gram–Schmidt.
  std::vector<double> work(2 * d * d + d);
  const auto axis = [&](std::size_t k) { return std::span(work).subspan(k * d, d); };
  const auto column = [&](std::size_t k) { return &work[d * d + k * (k + 1) / 2]; };
  const std::span<double> weights = std::span(work).last(d);
  std::size_t rank = 0;
  for (std::size_t ray = 0, count = rays.size(); ray < count && rank < d; ++ray) {
    if (!is_on_face(rays[ray], residual, distance)) continue;
    std::copy(rays[ray].begin(), rays[ray].end(), axis(rank).begin());
    for (std::size_t k = 0; k < rank; ++k) {
      const double overlap = column(rank)[k] = dot(axis(k), axis(rank));
      for (std::size_t j = 0; j < d; ++j) axis(rank)[j] -= overlap * axis(k)[j];
    }
    const double rest = length(axis(rank));
    if (rest <= negligible_length) continue;
    const double scale = column(rank)[rank] = 1 / rest;
    for (double& part : axis(rank)) part *= scale;
    weights[rank] = dot(axis(rank), point);
    ++rank;
  }
  axes_.assign(work.data(), work.data() + rank * d);
  triangle_.assign(column(0), column(rank));

  frailty_.resize(rank);
  for (std::size_t k = rank; k-- > 0;) {
    const double weight = weights[k] * column(k)[k];
    for (std::size_t i = 0; i < k; ++i) weights[i] -= column(k)[i] * weight;
    frailty_[k] = static_cast<float>(1 / std::max(weight / distance, negligible_length));
  }
}

// Mixing in t of a candidate z, and adjusting the face's weights to match, moves the residual r by
// −t z⊥, where z⊥ is the part of z off the face. The best t is r · z / ‖z⊥‖², unless a weight
// reaches zero first. Here t is in units of ‖r‖.
FloatBatch ConeFace::least_fall(PointBlock candidates, FloatBatch slope,
                                std::span<FloatBatch> scratch) const {
  const std::size_t d = candidates.size();
  const std::size_t rank = frailty_.size();
  const std::span<FloatBatch> on_face = scratch.first(rank);
  for (std::size_t k = 0; k < rank; ++k) on_face[k] = weighted_sum({&axes_[k * d], d}, candidates);
  FloatBatch square = {};
  for (std::size_t j = 0; j < d; ++j) {
    FloatBatch off_face = candidates[j];
    for (std::size_t k = 0; k < rank; ++k) off_face -= axes_[k * d + j] * on_face[k];
    square += off_face * off_face;
  }
  square = larger(square, slope * slope);

  FloatBatch fastest_drain = {};
  for (std::size_t k = rank; k-- > 0;) {
    const float* column = &triangle_[k * (k + 1) / 2];
    const FloatBatch drain = on_face[k] * column[k];
    for (std::size_t i = 0; i < k; ++i) on_face[i] -= column[i] * drain;
    fastest_drain = larger(drain * frailty_[k], fastest_drain);
  }
  const FloatBatch step = slope / larger(square, slope * fastest_drain);
  const FloatBatch fall_in_square = smaller(step * (2 * slope - step * square), float_batch(1));
  return slope > 0 ? 1 - sqrt(1 - fall_in_square) : FloatBatch{};
}

}  // namespace sortie
