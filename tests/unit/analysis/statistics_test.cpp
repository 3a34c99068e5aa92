#include <cmath>
#include <initializer_list>

#include <fmt/format.h>

#include "analysis/statistics/comparison.hpp"
#include "scenarios/loading/toml_reader.hpp"
#include "scenarios/running/runner.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace sortie {
namespace {

Estimate estimate_of(std::initializer_list<double> values) {
  Estimate estimate;
  for (const double value : values) estimate.add(value);
  return estimate;
}

/// The quantiles of SciPy 1.10 hold about nine digits.
Approx near(double value) { return Approx(value).epsilon(1e-8); }

// The expected values are from SciPy's ttest_1samp.
TEST_CASE("intervals and p-values match SciPy") {
  const Estimate eight = estimate_of({1.2, -0.4, 2.5, 0.9, missing, 1.7, 0.3, -0.1, 1.1});
  CHECK(eight.count() == 8);
  CHECK(eight.low() == near(0.10186112386809965));
  CHECK(eight.high() == near(1.6981388761319005));
  CHECK(eight.p_value() == near(0.03216690163888831));
  CHECK(eight.effect_size() == near(0.9 / 0.9546876826630643));

  const Estimate two = estimate_of({3, 5});
  CHECK(two.high() == near(16.706204736432095));
  CHECK(two.p_value() == near(0.15595826075473865));

  const Estimate far_from_zero = estimate_of({1e9 + 0.25, 1e9 + 0.5, 1e9 + 1, 1e9});
  CHECK(far_from_zero.sd() == near(0.42695628191498325));
  CHECK(far_from_zero.p_value() == near(2.1455121679015657e-29));
}

TEST_CASE("one value, or equal values, do not pass for certainty") {
  const Estimate one = estimate_of({2});
  CHECK(one.mean() == 2);
  CHECK(std::isnan(one.margin()));
  CHECK(std::isnan(one.p_value()));

  const Estimate equal = estimate_of({0.1 + 0.2, 0.3, 0.3});
  CHECK(equal.sd() == 0);
  CHECK(std::isnan(equal.effect_size()));
  CHECK(equal.p_value() == 0.25);
  CHECK(equal.count_to_detect(0.05) == 6.0);
  CHECK(estimate_of({0, 0, 0}).p_value() == 1);
  CHECK_FALSE(estimate_of({1, -1}).count_to_detect(0.05));
}

TEST_CASE("Holm's correction steps down, never falls, and skips what was not tested") {
  const std::vector<double> adjusted = holm(std::vector{0.04, 0.01, missing, 0.03, 0.6, 0.7});
  CHECK(adjusted[1] == near(0.05));
  CHECK(adjusted[3] == near(0.12));
  CHECK(adjusted[0] == near(0.12));
  CHECK(std::isnan(adjusted[2]));
  CHECK(adjusted[4] == 1);
  CHECK(adjusted[5] == 1);
}

// The least counts with a power of 0.8, by SciPy's non-central t.
TEST_CASE("the trials that would settle a tie match an exact power calculation") {
  const auto needed = [](double effect, double alpha) {
    return estimate_of({effect - 1, effect, effect + 1}).count_to_detect(alpha).value_or(0);
  };
  CHECK(needed(0.2, 0.05) == 199);
  CHECK(needed(0.5, 0.05) == 34);
  CHECK(needed(1, 0.05) == 10);
  CHECK(needed(0.5, 0.005) == 58);
}

TEST_CASE("two copies of random are called different in about one seed in twenty") {
  // The sweep points are nearly copies of each other, so taking them as independent would fail.
  constexpr const char* twins = R"(
    trials = 20
    mission = {{search_cost = 1, sample_cost = 2}}
    environment = {{type = "patchy", success = [0.1, 0.5, 0.8]}}
    policies = {{one = {{type = "random"}}, other = {{type = "random"}}}}
    sweep = {{"mission.time_budget" = [60, 62, 64, 66, 68]}}
    seed = {})";
  int at_one_point = 0;
  int pooled = 0;
  int at_any_point = 0;
  for (int seed = 1; seed <= 1000; ++seed) {
    const test::Scratch folder;
    run_study(Study({parse_toml(fmt::format(twins, seed), "twins"), "."}), {folder.path(), 1});
    const Store store(folder.path());
    const LevelResult one = compare(store, {.where = {"mission.time_budget=60"}}).levels[1];
    const LevelResult all = compare(store, {}).levels[1];
    at_one_point += one.standing == Standing::tie ? 0 : 1;
    pooled += all.standing == Standing::tie ? 0 : 1;
    at_any_point += all.count(Standing::tie) == 5 ? 0 : 1;
  }
  CHECK(at_one_point == Approx(50).margin(30));
  CHECK(pooled == Approx(50).margin(30));
  CHECK(at_any_point <= 50);
}

}  // namespace
}  // namespace sortie
