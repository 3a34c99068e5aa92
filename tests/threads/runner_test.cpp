#include "scenarios/running/runner.hpp"

#include <thread>

#include "analysis/store/store.hpp"
#include "sim/config/errors.hpp"
#include "sim/kernel/fibers/fiber_engine.hpp"
#include "sim/kernel/thread_stack.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace sortie {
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

TEST_CASE("the fibers of different threads share nothing") {
  std::vector<int> turns(4);
  std::vector<std::jthread> threads;
  threads.reserve(turns.size());
  for (int& count : turns) {
    threads.emplace_back([&count] {
      FiberEngine engine;
      const std::vector<Engine::Actor> actors(5, [&] {
        for (int step = 0; step < 100; ++step) {
          engine.spend(Ticks(1));
          on_thread_stack([&] { ++count; });
        }
      });
      for (int mission = 0; mission < 10; ++mission) engine.run(actors);
    });
  }
  threads.clear();
  CHECK(turns == std::vector(4, 5000));
}

}  // namespace
}  // namespace sortie
