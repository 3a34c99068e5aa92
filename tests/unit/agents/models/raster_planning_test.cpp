// The models beneath the planners and the paced policies.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "agents/models/raster/cone_fit.hpp"
#include "agents/models/raster/denoiser.hpp"
#include "agents/models/raster/pacing.hpp"
#include "agents/models/raster/unsampled.hpp"
#include "sim/numerics/cone.hpp"
#include "sim/raster/scan.hpp"
#include "tests/support/catch.hpp"

namespace sortie {
namespace {

using namespace std::chrono_literals;
using Values = std::vector<double>;
using Points = std::vector<std::size_t>;

constexpr std::size_t width = 40;
constexpr std::size_t grain = 20 * width + 7;
const RandomStream stream({5, 0}, Purpose("planning"));

/// Two phases side by side, and one pixel of a third.
std::shared_ptr<const Raster> two_phases() {
  Raster raster{{"Si", "Ca", "Fe"}, {}, {}};
  for (std::size_t y = 0; y < 30; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      Values counts = x < 15 ? Values{2000, 300, 50} : Values{900, 1500, 200};
      if (raster.positions.size() == grain) counts = {300, 100, 4000};
      raster.counts.insert(raster.counts.end(), counts.begin(), counts.end());
      raster.positions.push_back({static_cast<double>(x), static_cast<double>(y)});
    }
  }
  return std::make_shared<const Raster>(raster);
}

ScanOptions twenty_samples() { return {"pool", 20, std::nullopt, 1s, 20s}; }

double squared_gap(Position a, Position b) {
  return std::pow(a.x - b.x, 2) + std::pow(a.y - b.y, 2);
}

/// The positions that a pacer takes from a scan of 10,000 scores.
template <class Score>
Points paced_picks(const Score& score) {
  const std::vector<std::string> channels{"Si"};
  const PacingOptions options;
  Pacer pacer(options, {channels, 10'000, {}, 20, 1, {}, stream});
  Points picks;
  for (std::size_t i = 0; i < 10'000; ++i) {
    if (pacer.decide(score(i), {1s, 1s, unlimited_time, unlimited_samples}).sample) {
      picks.push_back(i);
    }
  }
  return picks;
}

}  // namespace

TEST_CASE("neighbours are the nearest points, on an image and off it") {
  std::vector<Position> positions = two_phases()->positions;
  positions.resize(8 * width);
  RandomStream random = stream;
  if (GENERATE(false, true)) {
    for (Position& at : positions) at = {at.x + random.uniform(), at.y + random.uniform()};
  }
  const auto among = GENERATE(Neighbours::Among::all_points, Neighbours::Among::earlier_points);
  Neighbours neighbours(positions, positions.size(), 8, among);
  for (std::size_t point = 0; point < positions.size(); ++point) {
    const std::size_t known = among == Neighbours::Among::all_points ? positions.size() : point;
    Values expected;
    for (std::size_t other = 0; other < known; ++other) {
      if (other != point) expected.push_back(squared_gap(positions[point], positions[other]));
    }
    std::ranges::sort(expected);
    expected.resize(std::min<std::size_t>(expected.size(), 8));
    Values found;
    for (const std::size_t other : neighbours.of(point)) {
      found.push_back(other < known ? squared_gap(positions[point], positions[other]) : -1);
    }
    std::ranges::sort(found);
    REQUIRE(found == expected);
  }
}

TEST_CASE("the denoiser removes most of the noise and keeps a one-pixel grain") {
  const auto raster = two_phases();
  const Measurements measurements(raster, twenty_samples(), {5, 0});
  const Spectra quick = measurements.quick_scan();
  RasterBriefing briefing = brief(twenty_samples(), *raster, stream);
  const bool is_pool = GENERATE(true, false);
  if (is_pool) briefing.quick_scan = quick;
  const DenoiserOptions options;
  Denoiser denoiser(options, briefing, 3);
  if (is_pool) denoiser.add_all(quick);
  while (denoiser.estimates().points() < quick.size()) {
    denoiser.add(quick[denoiser.estimates().points()]);
  }

  double before = 0;
  double after = 0;
  for (std::size_t i = 0; i < raster->counts.size(); ++i) {
    before += std::pow(quick.values[i] - raster->counts[i], 2);
    after += std::pow(denoiser.estimates().at(i / 3, i % 3) - raster->counts[i], 2);
  }
  CHECK(after < before / 3);
  CHECK(denoiser.estimates().at(grain, 2) == Approx(4000).epsilon(0.2));
}

TEST_CASE("a cone fit's gain is the fall in the mean residual, and its prospects never exceed it") {
  RandomStream random = stream;
  Values values(std::size_t{64} * 5);
  for (double& value : values) value = std::floor(1000 * random.uniform());
  const Spectra spectra{values, 5};
  const PointBlocks points(spectra);
  const auto mean_residual = [&](std::size_t samples) {
    const Values distances = cone_distances({spectra.values.first(5 * samples), 5}, spectra);
    return std::accumulate(distances.begin(), distances.end(), 0.0) / 64;
  };

  ConeFit cone(5);
  cone.draw_targets(points, {100'000, 64}, random);  // So many that each point has its own weight.
  for (std::size_t point = 0; point < floats_per_batch; ++point) {
    cone.add(63, spectra[63]);
    cone.remove(63);
    cone.find_faces();
    const double gain = cone.gain(spectra[point]);
    CHECK(gain == Approx(mean_residual(point) - mean_residual(point + 1)).epsilon(0.01));
    const float bound = cone.prospects(points.block(0)).gain[point];
    CHECK((bound > gain / 3 && bound < gain * 1.001));
    cone.add(point, spectra[point]);
  }
}

TEST_CASE("the pull on a point comes only from the targets that it would help") {
  const Values targets{9, 3, 0, 0, 9, 0, 4, 0, 9, 0, 0, 5};
  RandomStream random = stream;
  ConeFit cone(4);
  cone.add(3, Values{1, 0, 0, 0});
  cone.draw_targets(PointBlocks({targets, 4}), {100'000, 3}, random);
  const Values pull = cone.pull_on(Values{9, 1, 1, 0});
  const Values expected{0, std::sqrt(0.5), std::sqrt(0.5), 0};
  for (std::size_t j = 0; j < 4; ++j) CHECK(pull[j] == Approx(expected[j]).margin(1e-3));
  CHECK(cone.pull_on(Values{1, 0, 0, 0}) == Values(4, 0));
}

TEST_CASE("the top unsampled points leave out sampled ones and spare lanes") {
  const Values scores{-5, -1, -9, -3, -7, -8, -6, -4, -2, -3};
  const PointBlocks points({scores, 1});
  Unsampled unsampled(scores.size());
  unsampled.remove(1);
  const auto top = [&](std::size_t count) {
    return top_unsampled(points, unsampled, count, [](PointBlock block) { return block[0]; });
  };
  CHECK(top(0).empty());
  CHECK(top(2) == Points{3, 8});
  CHECK(top(20) == Points{2, 5, 4, 6, 0, 7, 9, 3, 8});
}

TEST_CASE("pacing takes high scores from every part of a scan") {
  RandomStream random = stream;
  Values scores(10'000);
  for (double& score : scores) score = random.uniform();
  const Points picks = paced_picks([&](std::size_t i) { return scores[i]; });
  REQUIRE(picks.size() == 20);
  CHECK((picks[0] >= 200 && picks[9] > 3500 && picks[9] < 6500 && picks[19] > 8500));
  CHECK(std::ranges::count_if(picks, [&](std::size_t i) { return scores[i] > 0.99; }) >= 18);
}

TEST_CASE("pacing spends its budget, and no more, on scores that tell nothing") {
  for (const double constant : {0.0, -HUGE_VAL, HUGE_VAL, missing}) {
    const Points picks = paced_picks([&](std::size_t /*i*/) { return constant; });
    REQUIRE(picks.size() == 20);
    CHECK((picks[9] > 2500 && picks[9] < 7500));
  }
  CHECK(paced_picks([](std::size_t i) { return -static_cast<double>(i); }).size() == 20);
  CHECK(paced_picks([](std::size_t i) { return static_cast<double>(i); }).size() == 20);
}

}  // namespace sortie
