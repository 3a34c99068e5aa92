#include "agents/models/raster/cone_fit.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "sim/numerics/cone.hpp"

namespace sortie {
namespace {

/// Draws indices in proportion to their weights, by even steps from a random start, so that no
/// stretch of the weights is left out by chance. The result is sorted and may repeat an index.
std::vector<std::size_t> draw_evenly(std::span<const double> weights, std::size_t count,
                                     RandomStream& random) {
  const double step =
      std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(count);
  std::vector<std::size_t> drawn;
  double next = random.uniform() * step;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    next -= weights[i];
    while (next < 0 && drawn.size() < count) {
      drawn.push_back(i);
      next += step;
    }
  }
  return drawn;
}

/// One random point from each of `count` equal stretches of the scan.
std::vector<std::size_t> survey(std::size_t points, std::size_t count, RandomStream& random) {
  std::vector<std::size_t> surveyed;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t first = i * points / count;
    surveyed.push_back(first + random.index_below((i + 1) * points / count - first));
  }
  return surveyed;
}

}  // namespace

std::vector<double> cone_distances(Spectra rays, const PointBlocks& points,
                                   std::span<const std::size_t> chosen) {
  std::vector<double> spectra;
  spectra.reserve(chosen.size() * rays.channels);
  for (const std::size_t point : chosen) {
    for (std::size_t j = 0; j < rays.channels; ++j) spectra.push_back(points.at(point, j));
  }
  return cone_distances(rays, {spectra, rays.channels});
}

void ConeFit::draw_targets(const PointBlocks& points, const TargetOptions& options,
                           RandomStream& random) {
  const std::vector<std::size_t> surveyed =
      survey(points.points(), std::min(points.points(), options.survey), random);
  std::vector<double> chances = cone_distances(rays(), points, surveyed);
  farthest_ = *std::max_element(chances.begin(), chances.end());
  const auto size = static_cast<double>(surveyed.size());
  const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
  for (double& chance : chances) chance = total > 0 ? (1 / size + chance / total) / 2 : 1 / size;

  targets_.clear();
  for (const std::size_t i : draw_evenly(chances, options.targets, random)) {
    if (targets_.empty() || targets_.back().point != surveyed[i]) {
      targets_.push_back({surveyed[i], 0, points.spectrum<double>(surveyed[i])});
    }
    targets_.back().weight += 1 / (static_cast<double>(options.targets) * size * chances[i]);
  }
  std::vector<std::size_t> all(targets_.size());
  std::iota(all.begin(), all.end(), 0);
  solve(all);
}

void ConeFit::add_novelties(const PointBlocks& points, std::size_t first, double weight) {
  std::vector<std::size_t> latest(points.points() - first);
  std::iota(latest.begin(), latest.end(), first);
  const std::vector<double> errors = cone_distances(rays(), points, latest);
  std::vector<std::size_t> added;
  for (std::size_t i = 0; i < latest.size(); ++i) {
    if (errors[i] <= farthest_) continue;
    added.push_back(targets_.size());
    targets_.push_back({latest[i], weight, points.spectrum<double>(latest[i])});
  }
  if (!added.empty()) solve(added);
}

std::vector<const ConeFit::Target*> ConeFit::draw_misfits(std::size_t count,
                                                          RandomStream& random) const {
  std::vector<double> errors;
  errors.reserve(targets_.size());
  for (const Target& target : targets_) errors.push_back(target.weight * target.distance);
  std::vector<const Target*> misfits;
  for (const std::size_t t : draw_evenly(errors, count, random)) misfits.push_back(&targets_[t]);
  misfits.erase(std::unique(misfits.begin(), misfits.end()), misfits.end());
  return misfits;
}

void ConeFit::add(std::size_t point, Spectrum sample) {
  points_.push_back(point);
  const double scale = length(sample) > 0 ? 1 / length(sample) : 0;
  for (const double count : sample) rays_.push_back(count * scale);
  solve(helped_by(sample));
}

void ConeFit::remove(std::size_t point) {
  const std::ptrdiff_t index = std::find(points_.begin(), points_.end(), point) - points_.begin();
  std::vector<std::size_t> users;
  for (std::size_t t = 0; t < targets_.size(); ++t) {
    const Target& target = targets_[t];
    if (target.distance == 0 || is_on_face(rays()[index], target.residual, target.distance))
      users.push_back(t);
  }
  points_.erase(points_.begin() + index);
  const auto width = static_cast<std::ptrdiff_t>(channels_);
  rays_.erase(rays_.begin() + index * width, rays_.begin() + (index + 1) * width);
  solve(users);
}

std::vector<std::size_t> ConeFit::helped_by(Spectrum candidate) const {
  std::vector<std::size_t> helped;
  for (std::size_t t = 0; t < targets_.size(); ++t) {
    if (targets_[t].distance > 0 && dot(targets_[t].residual, candidate) > 0) helped.push_back(t);
  }
  return helped;
}

std::vector<double> ConeFit::spectra_of(std::span<const std::size_t> targets) const {
  std::vector<double> spectra;
  for (const std::size_t t : targets) {
    spectra.insert(spectra.end(), targets_[t].spectrum.begin(), targets_[t].spectrum.end());
  }
  return spectra;
}

void ConeFit::solve(std::span<const std::size_t> targets) {
  const std::vector<double> residuals = cone_residuals(rays(), {spectra_of(targets), channels_});
  for (std::size_t i = 0; i < targets.size(); ++i) {
    Target& target = targets_[targets[i]];
    const Spectrum residual = Spectra{residuals, channels_}[i];
    target.residual.assign(residual.begin(), residual.end());
    target.distance = length(residual);
    if (target.distance <= negligible_length * length(target.spectrum)) target.distance = 0;
    target.has_moved = true;
  }
}

void ConeFit::find_faces() {
  for (Target& target : targets_) {
    if (std::exchange(target.has_moved, false) && target.distance > 0) {
      target.face.find(rays(), target.spectrum, target.residual);
    }
  }
}

double ConeFit::gain(Spectrum candidate) const {
  std::vector<double> samples = rays_;
  samples.insert(samples.end(), candidate.begin(), candidate.end());
  const std::vector<std::size_t> helped = helped_by(candidate);
  const std::vector<double> after =
      cone_distances({samples, channels_}, {spectra_of(helped), channels_});
  double sum = 0;
  for (std::size_t i = 0; i < helped.size(); ++i) {
    sum += targets_[helped[i]].weight * (targets_[helped[i]].distance - after[i]);
  }
  return sum;
}

std::vector<double> ConeFit::pull_on(Spectrum candidate) const {
  std::vector<double> pull(channels_);
  for (const std::size_t t : helped_by(candidate)) {
    const double scale = targets_[t].weight / targets_[t].distance;
    for (std::size_t j = 0; j < channels_; ++j) pull[j] += scale * targets_[t].residual[j];
  }
  if (const double size = length(pull); size > 0) {
    for (double& part : pull) part /= size;
  }
  return pull;
}

ConeFit::Prospects ConeFit::prospects(PointBlock candidates) const {
  scratch_.resize(channels_);
  FloatBatch gain = {};
  FloatBatch leaning = {};
  for (const Target& target : targets_) {
    if (target.distance == 0) continue;
    const FloatBatch slope = larger(target.face.slope(candidates), FloatBatch{});
    if (!any(slope > 0)) continue;
    const auto error = static_cast<float>(target.weight * target.distance);
    gain += error * target.face.least_fall(candidates, slope, scratch_);
    leaning += error * slope * slope;
  }
  return {gain, leaning > 0 ? sqrt(leaning / squared_length(candidates)) : FloatBatch{}};
}

}  // namespace sortie
