// What a forager knows of each class: how often it has met it, and a Beta belief in its success
// rate with the reward of sampling it once more. Every operation takes constant time.
#pragma once

#include <cstdint>
#include <vector>

#include "agents/models/transect/lindley.hpp"
#include "sim/transect/policy.hpp"

namespace sortie {

struct BeliefOptions {
  double prior = 1;
  LindleyTable rewards;

  void declare(Declarations& options) {
    options.add("prior", prior, "Each success rate starts as Beta(prior, prior).")
        .between(1e-3, 1e6);
  }
  void prepare() { rewards = LindleyTable(prior); }
};

class ClassBeliefs {
 public:
  struct Belief {
    std::int64_t encounters = 0;  ///< N
    std::int64_t samples = 0;
    double reward = 0;  ///< R. It parts the counts, which the compiler would add to as one vector.
    std::int64_t successes = 0;
  };

  explicit ClassBeliefs(const BeliefOptions& options) : options_(options) { beliefs_.reserve(8); }

  /// Counts an encounter.
  const Belief& meet(Encounter encounter) {
    Belief& belief = at(encounter.class_id);
    ++belief.encounters;
    ++encounters_;
    rewards_met_ += belief.reward;
    return belief;
  }

  const Belief& learn(Outcome outcome) {
    Belief& belief = at(outcome.class_id);
    ++belief.samples;
    belief.successes += outcome.success ? 1 : 0;
    const double reward = options_.rewards.reward(belief.successes, belief.samples);
    rewards_revised_ += static_cast<double>(belief.encounters) * (reward - belief.reward);
    belief.reward = reward;
    return belief;
  }

  /// Σ N_j
  double encounters() const { return encounters_; }
  /// Σ N_j R_j
  double weighted_reward() const { return rewards_met_ + rewards_revised_; }

  /// The belief's mean.
  double estimate(std::size_t class_id) const {
    const Belief belief = class_id < beliefs_.size() ? beliefs_[class_id] : Belief{};
    return (static_cast<double>(belief.successes) + options_.prior) /
           (static_cast<double>(belief.samples) + 2 * options_.prior);
  }

  std::vector<double> estimates() const {
    std::vector<double> means(beliefs_.size());
    for (std::size_t k = 0; k < means.size(); ++k) means[k] = estimate(k);
    return means;
  }

  /// Every class counts as never met, but its samples are kept.
  void forget_encounters() {
    for (Belief& belief : beliefs_) belief.encounters = 0;
    encounters_ = 0;
    rewards_met_ = rewards_revised_ = 0;
  }

  /// Every class is new again.
  void forget_all() {
    beliefs_.clear();
    classes_ = 0;
    forget_encounters();
  }

 private:
  Belief& at(std::size_t class_id) {
    for (; class_id >= classes_; ++classes_) [[unlikely]] {
      beliefs_.emplace_back().reward = options_.rewards.reward(0, 0);
    }
    return beliefs_[class_id];
  }

  const BeliefOptions& options_;
  std::vector<Belief> beliefs_;
  std::size_t classes_ = 0;  ///< The size of that, which is quicker to read here.
  double encounters_ = 0;
  // Σ N_j R_j in two parts, so that `meet` and `learn` need not wait for each other's sums.
  double rewards_met_ = 0;
  double rewards_revised_ = 0;
};

}  // namespace sortie
