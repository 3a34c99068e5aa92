// Missions that a learner drives, one decision at a time. There may be many side by side, whose
// observations and rewards lie in arrays.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "scenarios/loading/study.hpp"
#include "sim/kernel/fibers/fiber_engine.hpp"
#include "sim/kernel/stepped_mission.hpp"
#include "sim/learner.hpp"

namespace sortie {

/// Studies stay below it.
constexpr std::uint32_t first_training_trial = 1'000'000'000;

struct EpisodeOptions {
  std::size_t count = 1;
  /// Of policies, where a world has several. By default, that of the scenario's first.
  std::string family = {};
  /// Each step earns the change in the score. Otherwise the last earns it all.
  bool gains = false;
  /// The score of a mission whose metric has no value. Without it, that is an error.
  std::optional<double> missing_reward = {};
};

/// After any exception, those that were under way need a `reset`.
class Episodes {
 public:
  Episodes(const Scenario& scenario, EpisodeOptions options);
  Episodes(const Episodes&) = delete;
  Episodes& operator=(const Episodes&) = delete;
  ~Episodes();

  const Spaces& spaces() const { return spaces_; }
  const std::string& family() const { return stand_in_.family; }
  const Catalog& catalog() const { return study_->catalog(); }
  const Column& metric() const { return catalog().tables.front().columns[metric_]; }

  /// Starts them all: on those trials, or without any on ones drawn from the seed, which no study
  /// has. Later ones are drawn too.
  void reset(std::uint64_t seed, std::span<const std::uint32_t> first_trials);
  /// Takes each one's action. One that had ended starts anew instead.
  void step();
  /// Ends all missions, and frees what they held.
  void close();
  bool is_started() const { return is_started_; }

  // For each, one after another.
  std::vector<std::int64_t> actions;  ///< For the caller to fill.
  std::vector<float> observations;
  std::vector<double> rewards;
  std::vector<std::uint8_t> ended;
  std::vector<std::int64_t> actors;  ///< Whose decision it is, from 0.
  std::vector<std::int64_t> trials;
  std::vector<double> rows;  ///< Metric after metric, of the last mission that each has ended.

 private:
  class Source;
  class Seat;

  struct Episode {
    std::unique_ptr<Simulator> simulator;
    std::unique_ptr<FiberEngine> engine = std::make_unique<FiberEngine>();
    ScoreSoFar score_so_far = {};
    double score = 0;
    std::int64_t learners = 0;
    const void* seat = nullptr;  ///< The last that was made, to prefetch.
    bool is_done = false;  ///< It may be so before its first step, if it had nothing to decide.
    std::optional<SteppedMission> mission = {};  ///< Last, so that it is unwound first.
  };

  const Entry& stand_in(const std::string& type, std::span<const std::string> families);
  void start(std::size_t index, std::uint32_t trial);
  void play(std::size_t index);
  void reward(std::size_t index);
  void resume(std::size_t index);
  void prefetch_after(std::size_t index) const;
  std::uint32_t draw_trial();

  EpisodeOptions options_;
  Spaces spaces_;
  Entry stand_in_{Role::policy, "", {"learner", ""}};
  std::optional<Study> study_;
  std::size_t metric_ = 0;
  RandomStream random_{{}, Purpose("training")};
  bool is_started_ = false;
  std::size_t current_ = 0;
  std::vector<double> row_so_far_;
  std::vector<std::unique_ptr<Episode>> episodes_;
};

}  // namespace sortie
