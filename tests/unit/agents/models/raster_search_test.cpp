// The models beneath the paper's raster policies, and their searches against plain evaluation.
#include <algorithm>
#include <cmath>

#include "agents/models/raster/entropy_reward.hpp"
#include "agents/models/raster/least_likely.hpp"
#include "agents/models/raster/misclassification.hpp"
#include "agents/models/raster/reward_surface.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/environment_files.hpp"

namespace sortie {
namespace {

using Values = std::vector<double>;

PointBlocks inputs_of(const std::vector<test::ReferenceRow>& rows) {
  PointBlocks inputs(9);
  for (const auto& row : rows) {
    Values input(9);
    for (std::size_t j = 0; j < input.size(); ++j) input[j] = row["z" + std::to_string(j)];
    inputs.push_back(input);
  }
  return inputs;
}

std::shared_ptr<const Raster> small_rock() {
  return test::EnvironmentFiles().open("minerals", R"("width": 31, "height": 23)")->draw({});
}

}  // namespace

TEST_CASE("the Gaussian process and expected improvement match scikit-learn's") {
  const auto training = test::reference("raster/gp_train.csv");
  const auto expected = test::reference("raster/gp_test.csv");
  Values targets;
  targets.reserve(training.size());
  for (const auto& row : training) targets.push_back(row["target"]);
  GaussianProcess process(inputs_of(training), 3, 0.1);
  process.fit(targets);

  double incumbent = -HUGE_VAL;
  for (const auto& row : expected) incumbent = std::max(incumbent, row["mean"]);
  const PointBlocks inputs = inputs_of(expected);
  REQUIRE(expected.size() > floats_per_batch);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CAPTURE(i);
    const auto& row = expected[i];
    const GaussianProcess::Kernel kernel = process.kernel(inputs.block(i / floats_per_batch));
    // The kernel is in single precision.
    CHECK(std::abs(process.mean(kernel)[i % floats_per_batch] - row["mean"]) < 1e-5);
    CHECK(std::abs(process.sd(kernel)[i % floats_per_batch] - row["sd"]) < 1e-5);
    CHECK(expected_improvement(row["mean"] - incumbent - 0.01, row["sd"]) ==
          Approx(row["ei"]).epsilon(1e-9));
  }
}

TEST_CASE("the pruned search of a reward surface finds what evaluating every point finds") {
  const auto rock = small_rock();
  SurfaceOptions options;
  options.training_points = 40;
  options.cache_megabytes = GENERATE(0, 256);
  RandomStream random({3, 0}, Purpose("surface"));
  RewardSurface surface(options, rock->spectra(), random);
  Unsampled unsampled(rock->points());
  Moments samples(rock->channels.size());

  for (std::size_t point = 100; samples.count() < 60;) {
    unsampled.remove(point);
    samples.add(rock->spectra()[point]);
    surface.fit(samples);
    const GaussianProcess& process = surface.process();
    const Choice mean = best_unsampled(surface.inputs(), unsampled, [&](PointBlock block) {
      return process.mean(process.kernel(block));
    });
    CHECK(surface.highest_mean(unsampled).point == mean.point);

    // A wide margin sends the search to uncertain points, far from the highest mean.
    const auto improvement = [&](double at, double sd) {
      return expected_improvement(at - mean.score - 1, sd);
    };
    BestPoint best(unsampled);
    for (std::size_t block = 0; block < surface.inputs().blocks(); ++block) {
      const GaussianProcess::Kernel kernel = process.kernel(surface.inputs().block(block));
      const FloatBatch means = process.mean(kernel);
      const FloatBatch sds = process.sd(kernel);
      for (std::size_t lane = 0; lane < floats_per_batch; ++lane) {
        best.offer(block * floats_per_batch + lane, improvement(means[lane], sds[lane]));
      }
    }
    point = surface.highest(improvement, unsampled).point;
    REQUIRE(point == best.choice().point);
  }
}

TEST_CASE("the entropy reward is the entropy of the samples with the point") {
  const auto rock = small_rock();
  const Spectra spectra = rock->spectra();
  const std::size_t channels = spectra.channels;
  const EntropyReward reward(Moments({spectra.values.first(7 * channels), channels}), 1.0 / 12);
  CHECK(reward.base() + reward(PointBlocks(spectra).block(0))[7] ==
        Approx(entropy({spectra.values.first(8 * channels), channels})).epsilon(1e-7));
}

TEST_CASE("the search for the least likely point keeps up with merging components") {
  const auto rock = small_rock();
  const Spectra spectra = rock->spectra();
  const Moments scan(spectra);
  Mixture mixture(scan, 1.0 / 12);
  LeastLikelySearch search(spectra);
  Unsampled unsampled(spectra.size());
  for (std::size_t point = 0, step = 0; step < 15; ++step) {
    unsampled.remove(point);
    mixture.add_and_merge(spectra[point], {3});
    BestPoint least(unsampled);
    for (std::size_t i = 0; i < spectra.size(); ++i) {
      long double density = 0;
      for (std::size_t c = 0; c < mixture.components().size(); ++c) {
        density += mixture.components()[c].members.count() *
                   std::exp(static_cast<long double>(mixture.log_density(c, spectra[i])));
      }
      least.offer(i, static_cast<double>(-std::log(density)));
    }
    point = search.find(mixture, unsampled).point;
    REQUIRE(point == least.choice().point);
  }
  CHECK(mixture.components().size() == 3);
}

TEST_CASE("P(wrong) assigns a point by density alone, and weighs the classes by their counts") {
  const Moments scan(Spectra{Values{-1, 1}, 1});  // Mean 0 and V = 1.
  Mixture mixture(scan, 0);
  mixture.start_component(Values{0});
  mixture.join(0, Values{0});
  mixture.join(0, Values{0});
  mixture.start_component(Values{3});

  const Values x{1.6};
  const double nearest = std::exp(-1.4 * 1.4 / 2);
  const double crowded = 3 * std::exp(-1.6 * 1.6 / 2);
  const double fresh = std::exp(-1.6 * 1.6 / 4) / std::sqrt(2);
  const Approx wrong = Approx(1 - nearest / (nearest + crowded + fresh)).epsilon(1e-6);
  CHECK(probability_from_log_odds(log_odds_wrong(mixture, {}, x)) == wrong);
  const PointBlocks block(Spectra{x, 1});
  CHECK(probability_from_log_odds(LogOddsWrong(mixture, {})(block.block(0))[0]) == wrong);
}

}  // namespace sortie
