#include "agents/models/raster/denoiser.hpp"

#include <algorithm>
#include <cstring>

#include "agents/models/raster/moments.hpp"
#include "agents/models/raster/spread_seeds.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

std::size_t even_group_size(std::size_t channels) {
  const std::size_t groups = (channels - 1) / PoissonFilter::most_channels + 1;
  return (channels - 1) / groups + 1;
}

}  // namespace

void DenoiserOptions::declare(Declarations& options) {
  options.add("neighbours", neighbours, "The nearest points that make up a point's surroundings.")
      .between(1, 100);
  options
      .add("clusters", clusters, "The most kinds of surroundings that get a filter of their own.")
      .between(1, 1000);
  options
      .add("points_per_cluster", points_per_cluster,
           "There is at most one cluster for this many points.")
      .at_least(1);
  options.add("clustering_points", clustering_points, "The points that k-means looks at.")
      .at_least(1);
  options.add("iterations", iterations, "The rounds of k-means.").at_most(1000);
  options
      .add("largest_step", largest_step,
           "An estimate stays within this many standard deviations of the quick count. 0 turns "
           "denoising off.")
      .between(0, 1e6);
  options
      .add("grain_surprise", grain_surprise,
           "A point that is this many nats less likely than noise would make it may be a one-pixel "
           "grain, and keeps half of its difference from the estimate.")
      .between(0, 1e6);
  options.add("grain_softness", grain_softness, "The nats over which that share rises towards 1.")
      .between(1e-3, 1e6);
}

Denoiser::Denoiser(const DenoiserOptions& options, const RasterBriefing& briefing,
                   std::size_t channels)
    : options_(options),
      channels_(channels),
      group_size_(even_group_size(channels)),
      dwell_ratio_(briefing.dwell_ratio),
      random_(Trial{RandomStream(briefing.random)()}, Purpose("denoiser")),
      neighbours_(briefing.positions, briefing.points, options.neighbours,
                  briefing.quick_scan.values.empty() ? Neighbours::Among::earlier_points
                                                     : Neighbours::Among::all_points),
      centres_(channels),
      estimates_(channels),
      error_variances_(channels),
      roots_(channels),
      latest_(channels) {
  quick_.reserve(briefing.points * channels);
  context_.reserve(briefing.points * channels);
}

void Denoiser::add_all(Spectra scan) {
  quick_.assign(scan.values.begin(), scan.values.end());
  estimates_ = PointBlocks(channels_, scan.size());
  for (std::size_t point = 0; point < estimates_.points(); ++point) append_context(point);
  fit();
}

bool Denoiser::add(Spectrum quick) {
  const std::size_t point = estimates_.points();
  quick_.insert(quick_.end(), quick.begin(), quick.end());
  estimates_.push_back(quick);
  append_context(point);
  const bool is_due = point >= next_fit_;
  if (is_due) {
    next_fit_ = 2 * point;
    fit();
  }
  estimate(point, cluster_of(point));
  return is_due;
}

void Denoiser::append_context(std::size_t point) {
  throw_if_interrupted();
  std::span<const std::size_t> around = neighbours_.of(point);
  if (around.empty()) around = {&point, 1};
  context_.resize(context_.size() + channels_);
  float* mean = &context_[point * channels_];
  const float share = 1 / static_cast<float>(around.size());
  for (const std::size_t other : around) {
    for (std::size_t j = 0; j < channels_; ++j) mean[j] += share * quick(other)[j];
  }
}

void Denoiser::fit() {
  find_centres();
  std::vector<std::vector<std::size_t>> members(centres_.points());
  for (std::size_t point = 0; point < estimates_.points(); ++point)
    members[cluster_of(point)].push_back(point);
  filters_.assign(members.size(), {});
  std::fill(error_variances_.begin(), error_variances_.end(), 0);
  for (std::size_t cluster = 0; cluster < members.size(); ++cluster) {
    if (!members[cluster].empty()) fit_filters(cluster, members[cluster]);
    for (const std::size_t point : members[cluster]) estimate(point, cluster);
  }
}

// The square root gives every channel the same counting noise. Clustering on C instead of b would
// sort points by their own noise, which the filters would then take for signal.
std::span<const float> Denoiser::root_of_context(std::size_t point) {
  for (std::size_t j = 0; j < channels_; ++j) roots_[j] = sqrt(context(point)[j]);
  return roots_;
}

// k-means.
void Denoiser::find_centres() {
  PointBlocks roots(channels_);
  const std::size_t count = std::min(points(), options_.clustering_points);
  for (std::size_t i = 0; i < count; ++i) {
    roots.push_back(root_of_context(count < points() ? random_.index_below(points()) : i));
  }
  Seeds seeds = spread_seeds(
      roots, std::clamp<std::size_t>(points() / options_.points_per_cluster, 1, options_.clusters),
      random_);
  centres_ = roots.subset(seeds.points);
  for (std::size_t round = 0; round < options_.iterations; ++round) {
    throw_if_interrupted();
    std::vector<Moments> clusters(centres_.points(), Moments(channels_));
    for (std::size_t i = 0; i < count; ++i) {
      clusters[seeds.nearest[i / floats_per_batch].centre[i % floats_per_batch]].add(
          roots.spectrum<double>(i));
    }
    seeds.nearest.assign(roots.blocks(), {});
    for (std::size_t cluster = 0; cluster < clusters.size(); ++cluster) {
      if (clusters[cluster].count() > 0) centres_.set(cluster, clusters[cluster].mean());
      const std::vector<float> centre = centres_.spectrum(cluster);
      for (std::size_t block = 0; block < roots.blocks(); ++block) {
        seeds.nearest[block].offer(squared_distance(roots.block(block), centre), cluster);
      }
    }
  }
}

std::size_t Denoiser::cluster_of(std::size_t point) {
  throw_if_interrupted();
  const std::span<const float> root = root_of_context(point);
  std::size_t nearest = 0;
  float least = float_infinity;
  for (std::size_t first = 0; first < centres_.points(); first += floats_per_batch) {
    const FloatBatch distances = squared_distance(centres_.block(first / floats_per_batch), root);
    for (std::size_t lane = 0; lane < std::min(floats_per_batch, centres_.points() - first);
         ++lane) {
      nearest = distances[lane] < least ? first + lane : nearest;
      least = std::min(least, distances[lane]);
    }
  }
  return nearest;
}

void Denoiser::fit_filters(std::size_t cluster, std::span<const std::size_t> members) {
  const double share = static_cast<double>(members.size()) / static_cast<double>(points());
  for (std::size_t first = 0; first < channels_; first += group_size_) {
    throw_if_interrupted();
    const std::size_t size = std::min(group_size_, channels_ - first);
    std::vector<double> features;
    features.reserve(2 * size * members.size());
    for (const std::size_t point : members) {
      for (const auto part :
           {quick(point).subspan(first, size), context(point).subspan(first, size)}) {
        features.insert(features.end(), part.begin(), part.end());
      }
    }
    const PoissonFilter& filter = filters_[cluster].emplace_back(std::move(features), size,
                                                                 dwell_ratio_, options_.neighbours);
    for (std::size_t j = 0; j < size; ++j)
      error_variances_[first + j] += share * filter.error_variance(j);
  }
}

void Denoiser::estimate(std::size_t point, std::size_t cluster) {
  const std::span<const float> counts = quick(point);
  std::copy(counts.begin(), counts.end(), latest_.begin());
  std::size_t first = 0;
  for (const PoissonFilter& filter : filters_[cluster]) {  // An empty cluster has none.
    const std::size_t size = std::min(group_size_, channels_ - first);
    remove_noise(std::span(latest_).subspan(first, size),
                 filter.noise(counts.subspan(first, size), context(point).subspan(first, size)));
    first += size;
  }
  estimates_.set(point, latest_);
}

// A linear filter erases a lone grain along with the noise. So the filter's step is taken only as
// far as noise is a likely explanation, judged by the Poisson deviance over the group's channels.
void Denoiser::remove_noise(std::span<float> values, const PoissonFilter::Channels& noise) const {
  constexpr float least_expected =
      0.02F;  // Photons. It keeps one stray photon from seeming impossible.
  const auto ratio = static_cast<float>(dwell_ratio_);
  PoissonFilter::Channels quick = {};
  PoissonFilter::Channels step = {};
  std::memcpy(quick.data(), values.data(), values.size_bytes());
  FloatBatch surprise = {};
  for (std::size_t part = 0; part < quick.size(); ++part) {
    const FloatBatch photons = quick[part] * ratio;
    const FloatBatch limit = static_cast<float>(options_.largest_step) / ratio * sqrt(photons + 1);
    step[part] = larger(-limit, smaller(noise[part], smaller(limit, quick[part])));
    const FloatBatch excess = step[part] * ratio - least_expected;
    const FloatBatch expected = (quick[part] - step[part]) * ratio + least_expected;
    // Where photons are many, the exact form cancels in single precision and the Gaussian one
    // holds.
    surprise += photons > 1000
                    ? excess * excess / (2 * expected)
                    : photons * log(larger(photons, float_batch(1e-9F)) / expected) - excess;
  }
  const double unusual = sum_of(surprise) - static_cast<double>(values.size()) / 2;
  const auto trust = static_cast<float>(
      1 / (1 + exp((unusual - options_.grain_surprise) / options_.grain_softness)));
  for (std::size_t j = 0; j < values.size(); ++j)
    values[j] -= trust * step[j / floats_per_batch][j % floats_per_batch];
}

}  // namespace sortie
