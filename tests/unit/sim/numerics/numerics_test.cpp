#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

#include "sim/numerics/cone.hpp"
#include "sim/numerics/entropy.hpp"
#include "sim/numerics/kriging.hpp"
#include "sim/numerics/number_map.hpp"
#include "sim/random.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace sortie {
namespace {

using Values = std::vector<double>;

Values reference_counts() {
  Values counts;
  for (const auto& row : test::reference("raster/raster.csv")) {
    for (const char* name : {"Mg", "Al", "Si", "S", "K", "Ca", "Ti", "Mn", "Fe"}) {
      counts.push_back(row[name]);
    }
  }
  return counts;
}

Values reference_set(const std::string& name, Spectra raster) {
  Values samples;
  for (const auto& row : test::reference("raster/sets.csv")) {
    if (row.text("set") != name) continue;
    const Spectrum sample = raster[static_cast<std::size_t>(row["index"])];
    samples.insert(samples.end(), sample.begin(), sample.end());
  }
  return samples;
}

double inner(Spectrum a, Spectrum b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}
double length(Spectrum a) { return std::sqrt(inner(a, a)); }

/// Samples that mix a few sources, on scales that span `decades` by sample and by channel. Some are
/// zero, repeated or nearly repeated.
Values awkward_samples(RandomStream& random, std::size_t count, std::size_t channels,
                       double decades) {
  const std::size_t rank = 1 + random.index_below(channels + 2);
  Values sources(rank * channels);
  for (std::size_t c = 0; c < channels; ++c) {
    const double scale = std::pow(10, decades * random.uniform());
    for (std::size_t s = 0; s < rank; ++s) sources[s * channels + c] = scale * random.uniform();
  }
  Values samples(count * channels);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t kind = i == 0 ? 9 : random.index_below(10);
    const double scale = std::pow(10, decades * random.uniform());
    const double blur = kind == 1 ? 0 : std::pow(10, -14 * random.uniform());
    for (std::size_t s = 0; s < rank && kind > 2; ++s) {
      const double weight = scale * std::pow(random.uniform(), 4);
      for (std::size_t c = 0; c < channels; ++c) {
        samples[i * channels + c] += weight * sources[s * channels + c];
      }
    }
    for (std::size_t c = 0; c < channels && (kind == 1 || kind == 2); ++c) {
      samples[i * channels + c] = samples[(i - 1) * channels + c] * (1 + blur * random.uniform());
    }
  }
  return samples;
}

/// Mixtures of the samples, every third one exact and the others with each channel disturbed.
Values points_around(RandomStream& random, Spectra samples, std::size_t count) {
  Values points(count * samples.channels);
  for (std::size_t i = 0; i < count; ++i) {
    double* point = &points[i * samples.channels];
    for (int part = 0; part < 4; ++part) {
      const Spectrum sample = samples[random.index_below(samples.size())];
      const double weight = random.uniform();
      for (std::size_t c = 0; c < samples.channels; ++c) point[c] += weight * sample[c];
    }
    for (std::size_t c = 0; c < samples.channels && i % 3 != 0; ++c) {
      point[c] *= 1 + (i % 3 == 1 ? 0.01 : 2) * (random.uniform() - 0.5);
    }
  }
  return points;
}

/// How far `target` is from the cone at most: the residual of explicit weights ≥ 0, found by exact
/// line searches along one sample at a time.
double distance_by_descent(Spectra samples, Values target) {
  Values weights(samples.size());
  for (int sweep = 0; sweep < 3000; ++sweep) {
    for (std::size_t j = 0; j < samples.size(); ++j) {
      const Spectrum sample = samples[j];
      const double step = std::max(-weights[j], inner(sample, target) / inner(sample, sample));
      weights[j] += step;
      for (std::size_t c = 0; c < target.size(); ++c) target[c] -= step * sample[c];
    }
  }
  return length(target);
}

}  // namespace

TEST_CASE("residuals and entropies match SciPy's") {
  const Values counts = reference_counts();
  const Spectra raster{counts, 9};
  const auto expected = test::reference("raster/residuals.csv");
  for (const auto& set : test::reference("raster/metrics.csv")) {
    const std::string& name = set.text("set");
    const Values samples = reference_set(name, raster);
    CHECK(entropy({samples, 9}) == Approx(set["entropy_default"]).epsilon(1e-12));
    const Values distances = cone_distances({samples, 9}, raster);
    REQUIRE(distances.size() == expected.size());
    for (std::size_t i = 0; i < distances.size(); ++i) {
      CAPTURE(name, i);
      CHECK(std::abs(distances[i] - expected[i][name]) < 1e-6);
    }
  }
}

TEST_CASE("fewer than two spectra have the entropy of rounding noise") {
  const double floor = std::log(2 * std::numbers::pi * std::numbers::e / 12);
  CHECK(entropy({{}, 2}) == Approx(floor));
  CHECK(entropy({Values{5, 7}, 2}) == Approx(floor));
}

TEST_CASE("with no samples, or only zeros, a point is its own residual") {
  const Values points{3, 4, 0, 0};
  CHECK(cone_residuals({{}, 2}, {points, 2}) == points);
  CHECK(cone_distances({Values{0, 0}, 2}, {points, 2}) == Values{5, 0});
}

// With r the residual of x, the optimum has sample · r ≤ 0 for all samples and (x − r) · r = 0.
TEST_CASE("residuals are optimal on rank-deficient and badly scaled sets") {
  for (std::uint32_t round = 0; round < 240; ++round) {
    RandomStream random({7, round}, Purpose("cones"));
    const std::size_t channels = std::array{1, 2, 3, 9, 9, 9, 14, 70}[round % 8];
    const std::size_t count = 1 + random.index_below(round % 5 == 0 ? 90 : 24);
    const Values sample_values = awkward_samples(random, count, channels, 4.0 * (round % 3));
    const Spectra samples{sample_values, channels};
    const Values point_values = points_around(random, samples, 90);
    const Spectra points{point_values, channels};
    const Values residual_values = cone_residuals(samples, points);
    const Values distances = cone_distances(samples, points);

    double worst = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Spectrum residual = Spectra{residual_values, channels}[i];
      const double size = length(points[i]) + 1e-100;
      for (std::size_t j = 0; j < count; ++j) {
        worst = std::max(worst, inner(samples[j], residual) / (length(samples[j]) + 1e-100) / size);
      }
      const double overlap = inner(points[i], residual) - inner(residual, residual);
      REQUIRE(std::isfinite(overlap + distances[i]));
      worst = std::max({worst, std::abs(overlap) / size / size,
                        std::abs(distances[i] - length(residual)) / size,
                        i % 3 == 0 ? distances[i] / size : 0});
    }
    CAPTURE(round, channels, count);
    CHECK(worst < 1e-9);
  }
}

TEST_CASE("a point's distance does not depend on the points before it, however many") {
  RandomStream random({9, 0}, Purpose("cones"));
  constexpr std::size_t channels = 11;
  Values samples(26 * channels);
  Values points(3001 * channels);
  for (double& value : samples) value = std::pow(random.uniform(), 3);
  for (double& value : points) value = random.uniform();
  const Values distances = cone_distances({samples, channels}, {points, channels});
  for (std::size_t i = 0; i < distances.size(); i += 75) {
    const Spectra alone{Spectra{points, channels}[i], channels};
    CHECK(distances[i] == Approx(cone_distances({samples, channels}, alone)[0]).margin(1e-9));
  }
}

// The conditions above also hold for least squares with negative weights; this rules that out.
TEST_CASE("what a residual leaves of a point is a mixture with no negative weight") {
  for (std::uint32_t round = 0; round < 6; ++round) {
    RandomStream random({8, round}, Purpose("cones"));
    const std::size_t channels = std::array{3, 6, 24}[round % 3];
    Values samples((round < 3 ? 5 : 36) * channels);
    Values points(40 * channels);
    for (double& value : samples) value = std::pow(random.uniform(), 3);
    for (double& value : points) value = random.uniform();
    const Values distances = cone_distances({samples, channels}, {points, channels});
    const Values last(points.end() - channels, points.end());
    CHECK(distances.back() ==
          Approx(distance_by_descent({samples, channels}, last)).epsilon(0).margin(1e-6));
  }
}

TEST_CASE("a map and a set of numbers hold what the standard's map does") {
  RandomStream random({}, Purpose("numbers"));
  std::map<std::uint32_t, int> expected;
  NumberMap<int> map;
  NumberSet set;
  for (int i = 0; i < 3000; ++i) {
    const auto key = static_cast<std::uint32_t>(random.index_below(1000) << (i % 3 * 10));
    const auto [entry, is_new] = expected.emplace(key, i);
    REQUIRE((map.find(key) == nullptr) == is_new);
    REQUIRE(set.contains(key) != is_new);
    REQUIRE(map.find_or_add(key, i) == entry->second);
    REQUIRE(set.insert(key) == is_new);
  }
  CHECK(map.size() == expected.size());
}

TEST_CASE("the variance's slopes are its differences") {
  const std::vector<Position> places{{0.1, 0.2}, {0.5, 0.45}, {0.9, 0.3}};
  const std::vector<Position> probes{{0, 0}, {0.3, 0.7}, {0.6, 0.1}, {1, 1}};
  const std::vector<double> weights{1, 2, 0.5, 3};
  const auto variance = [&](const std::vector<Position>& at) {
    return dot(variances_left(at, probes, {0.4, true}, 1e-3).data(), weights.data(),
               weights.size());
  };
  const VarianceSlopes found = variance_slopes(places, probes, weights, 0.4, 1e-3);
  CHECK(std::abs(found.variance - variance(places)) < 1e-9);
  for (std::size_t i = 0; i < places.size(); ++i) {
    for (const Coordinate along : {&Position::x, &Position::y}) {
      std::vector<Position> nudged = places;
      nudged[i].*along += 1e-6;
      CHECK(std::abs((variance(nudged) - variance(places)) / 1e-6 - found.slopes[i].*along) < 1e-4);
    }
  }
}

}  // namespace sortie
