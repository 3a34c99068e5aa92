#include "agents/models/raster/reward_surface.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "agents/models/raster/entropy_reward.hpp"

namespace sortie {
namespace {

/// Widens the bounds by more than single precision can move a mean or an sd.
constexpr double rounding_allowance = 2e-3;

PointBlocks z_scores(Spectra scan, double variance_floor) {
  const Standardiser standardiser = Moments(scan).standardiser(variance_floor);
  PointBlocks points(scan);
  for (std::size_t index = 0; index < points.blocks(); ++index) {
    const std::span<FloatBatch> block = points.block(index);
    for (std::size_t j = 0; j < block.size(); ++j) block[j] = standardiser.z_score(block, j);
  }
  return points;
}

double median_distance(const PointBlocks& points) {
  std::vector<float> squares;
  for (std::size_t i = 1; i < points.points(); ++i) {
    const std::vector<float> point = points.spectrum(i);
    for (std::size_t first = 0; first < i; first += floats_per_batch) {
      const FloatBatch square = squared_distance(points.block(first / floats_per_batch), point);
      for (std::size_t lane = 0; lane < std::min(floats_per_batch, i - first); ++lane) {
        squares.push_back(square[lane]);
      }
    }
  }
  if (squares.empty()) return 1;
  const auto upper = squares.begin() + static_cast<std::ptrdiff_t>(squares.size() / 2);
  std::nth_element(squares.begin(), upper, squares.end());
  const float lower = squares.size() % 2 == 1 ? *upper : *std::max_element(squares.begin(), upper);
  return (std::sqrt(lower) + std::sqrt(*upper)) / 2;
}

GaussianProcess process_on(const PointBlocks& inputs, const SurfaceOptions& options) {
  return {inputs, options.length_factor * median_distance(inputs), options.noise_variance};
}

}  // namespace

void SurfaceOptions::declare(Declarations& options) {
  options
      .add("training_points", training_points,
           "Points that the process is trained on, chosen once by k-means++ seeding.")
      .between(1, 2048);
  options
      .add("length_factor", length_factor,
           "The kernel's length, as a multiple of the median distance between training points.")
      .between(1e-3, 1e3);
  options.add("noise_variance", noise_variance, "The noise in the standardised reward.")
      .between(1e-3, 1e3);
  options
      .add("cache_megabytes", cache_megabytes,
           "The most memory that a mission keeps kernel values in. It never changes a result.")
      .at_most(1e6);
  VarianceFloor::declare(options);
}

RewardSurface::RewardSurface(const SurfaceOptions& options, Spectra scan, RandomStream& random)
    : options_(options),
      inputs_(z_scores(scan, options.variance_floor)),
      seeds_(spread_seeds(inputs_, options.training_points, random)),
      training_spectra_(scan.channels),
      process_(process_on(inputs_.subset(seeds_.points), options)) {
  for (const std::size_t point : seeds_.points) training_spectra_.push_back(scan[point]);
  build_shells();
}

void RewardSurface::build_shells() {
  std::vector<std::vector<std::pair<float, std::uint32_t>>> by_distance(seeds_.points.size());
  for (std::size_t point = 0; point < inputs_.points(); ++point) {
    const NearestCentre& nearest = seeds_.nearest[point / floats_per_batch];
    by_distance[nearest.centre[point % floats_per_batch]].emplace_back(
        nearest.distance[point % floats_per_batch], point);
  }
  members_.resize(by_distance.size());
  shells_.resize(by_distance.size());
  for (std::size_t seed = 0; seed < by_distance.size(); ++seed) {
    auto& cell = by_distance[seed];
    std::sort(cell.begin(), cell.end(), [](auto a, auto b) { return a.first > b.first; });
    members_[seed].reserve(cell.size());
    for (const auto& member : cell) members_[seed].push_back(member.second);
    for (std::size_t first = 0; first < cell.size(); first += floats_per_batch) {
      shells_[seed].push_back(
          {{&members_[seed][first], std::min(floats_per_batch, cell.size() - first)},
           process_.separation(cell[first].first) + rounding_allowance});
    }
  }
}

void RewardSurface::fit(const Moments& samples) {
  const EntropyReward reward(samples, options_.variance_floor);
  std::vector<double> targets;
  for (std::size_t block = 0; block < training_spectra_.blocks(); ++block) {
    const FloatBatch rewards = reward(training_spectra_.block(block));
    for (std::size_t lane = 0; lane < floats_per_batch; ++lane) targets.push_back(rewards[lane]);
  }
  targets.resize(training_spectra_.points());
  const Moments moments(Spectra{targets, 1});
  const double sd = moments.variance(0) > 0 ? std::sqrt(moments.variance(0)) : 1;
  for (double& target : targets) target = (target - moments.mean()[0]) / sd;
  process_.fit(targets);
}

double RewardSurface::sd_at_training_point(std::size_t index) {
  if (training_sd_.empty()) {
    const PointBlocks training = inputs_.subset(seeds_.points);
    for (std::size_t block = 0; block < training.blocks(); ++block) {
      training_sd_.push_back(process_.sd(process_.kernel(training.block(block))));
    }
  }
  return training_sd_[index / floats_per_batch][index % floats_per_batch];
}

const GaussianProcess::Kernel& RewardSurface::kernel(Shell& shell) {
  if (!shell.kernel.empty()) return shell.kernel;
  throw_if_interrupted();
  cached_bytes_ += seeds_.points.size() * sizeof(FloatBatch);
  auto& home = cached_bytes_ <= options_.cache_megabytes * 1'000'000 ? shell.kernel : uncached_;
  home = process_.kernel(inputs_.subset(shell.points).block(0));
  return home;
}

void RewardSurface::note_lead(Shell& shell, FloatBatch leads, const Unsampled& unsampled) const {
  shell.lead = -std::numeric_limits<float>::max();
  for (std::size_t lane = 0; lane < shell.points.size(); ++lane) {
    if (unsampled.contains(shell.points[lane]))
      shell.lead = std::max<double>(shell.lead, leads[lane]);
  }
  shell.lead += process_.rounding() - process_.drift() * shell.separation;
}

Choice RewardSurface::search(const Unsampled& unsampled, const Acquisition* acquisition) {
  std::vector<std::size_t> order(shells_.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [this](std::size_t a, std::size_t b) {
    return process_.mean_at_input(a) > process_.mean_at_input(b);
  });

  BestPoint best(unsampled);
  const auto value = [&](double mean, double sd) {
    return acquisition != nullptr ? (*acquisition)(mean, sd) : mean;
  };
  const auto cannot_win = [&](double mean, double sd) {
    return value(mean, sd) < best.choice().score;
  };
  for (const std::size_t seed : order) {
    throw_if_interrupted();
    const double seed_sd = acquisition != nullptr ? sd_at_training_point(seed) : 0;
    const double seed_mean = process_.mean_at_input(seed);
    for (Shell& shell : shells_[seed]) {
      const double most_sd = seed_sd + shell.separation;
      const double lead = shell.lead + process_.drift() * shell.separation + process_.rounding();
      const double most_lead = process_.norm() * shell.separation;
      if (lead < most_lead) {
        if (cannot_win(seed_mean + lead, shell.sd ? greatest(*shell.sd) : most_sd)) continue;
      } else if (cannot_win(seed_mean + most_lead, most_sd)) {
        break;  // The shells that follow are nearer still.
      }

      const GaussianProcess::Kernel& rows = kernel(shell);
      const FloatBatch mean = process_.mean(rows);
      note_lead(shell, mean - static_cast<float>(seed_mean), unsampled);
      if (cannot_win(greatest(mean), shell.sd ? greatest(*shell.sd) : most_sd)) continue;
      if (acquisition != nullptr && !shell.sd) shell.sd = process_.sd(rows);
      const FloatBatch sd = shell.sd.value_or(FloatBatch{});
      for (std::size_t lane = 0; lane < shell.points.size(); ++lane) {
        best.offer(shell.points[lane], value(mean[lane], sd[lane]));
      }
    }
  }
  return best.choice();
}

}  // namespace sortie
