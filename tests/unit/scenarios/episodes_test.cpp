#include "scenarios/running/episodes.hpp"

#include <thread>

#include "scenarios/loading/toml_reader.hpp"
#include "tests/support/catch.hpp"

namespace sortie {
namespace {

constexpr const char* fleet = R"(
mission = { time_budget = 60, mode = "shared", sample_bytes = 20 }
environment = { type = "terrain", width = 9, height = 7, success = [0.2, 0.8] }
rovers = { count = 3, speed = 1 }
instruments.probe = { reads = "outcome", cost = 2 }
relay = { bandwidth = 10 }
)";

/// The missions that are then under way are dropped.
std::vector<double> rewards_of_fleets(const char* family, bool changes_thread) {
  Episodes episodes(Scenario(parse_toml(fleet, "fleet"), ""),
                    {.count = 9, .family = family, .gains = true});
  episodes.reset(4, {});
  RandomStream random({}, Purpose("actions"));
  const std::vector<std::int64_t>& choices = episodes.spaces().choices;
  std::vector<double> rewards;
  for (int step = 0; step < 100; ++step) {
    for (std::size_t i = 0; i < episodes.actions.size(); ++i)
      episodes.actions[i] = random.index_below(choices[i % choices.size()]);
    if (changes_thread) {
      std::thread(&Episodes::step, &episodes).join();
    } else {
      episodes.step();
    }
    rewards.append_range(episodes.rewards);
  }
  return rewards;
}

TEST_CASE("fleets earn the same rewards whichever threads step them") {
  for (const char* family : {"rover", "transect"}) {
    const std::vector<double> rewards = rewards_of_fleets(family, false);
    CHECK(std::ranges::count(rewards, 0.0) < std::ssize(rewards) - 20);
    CHECK(rewards == rewards_of_fleets(family, true));
  }
}

}  // namespace
}  // namespace sortie
