#include "scenarios/running/runner.hpp"

#include "analysis/store/store.hpp"
#include "scenarios/worlds/worlds.hpp"
#include "sim/config/errors.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace sortie {

/// Stands in for the library's list, so that the other worlds need not be built.
std::span<const World> worlds() {
  static const World transect = transect_world();
  return {&transect, 1};
}

namespace {

constexpr const char* scenario = R"(
  trials = 3000
  mission = { time_budget = 1000, search_cost = 1 }
  environment = { type = "patchy", success = [0.1, 0.5, 0.9] }
  policies = { foraging = {}, bold = { type = "foraging", prior = 0.5 } }
  analysis.checkpoints = [100]
  sweep.mission.sample_cost = [0.1, 1, 10]
)";

std::vector<double> errors_in(const std::filesystem::path& folder) {
  const Store store(folder);
  const std::size_t column = store.catalog().metric_index("kl_error");
  std::vector<double> errors;
  for_each_cell(store.catalog(), [&](Cell cell) {
    store.read(cell, 0, [&](const Block& block) {
      for (std::size_t row = 0; row < block.rows(); ++row) errors.push_back(block.at(row, column));
    });
  });
  return errors;
}

TEST_CASE("many threads, stopped and resumed, store what one thread does") {
  const test::Scratch scratch;
  const Study study(Scenario::from_file(scratch.write("study.toml", scenario)));
  RunOptions options{scratch.path() / "many", 8};
  options.watch = [](const Progress& progress) {
    if (progress.done > 0) throw Interrupted();
  };
  try {
    run_study(study, options);
  } catch (const Interrupted&) {  // A fast enough machine finishes first.
  }
  options.watch = {};
  run_study(study, options);

  CHECK(run_study(study, {scratch.path() / "one", 1}).missions_run == 18'000);
  CHECK(errors_in(options.out) == errors_in(scratch.path() / "one"));
}

}  // namespace
}  // namespace sortie
