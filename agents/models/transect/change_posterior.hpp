// A posterior over when success rates last changed, in bounded time and memory per sample.
//
// Before each sample the world changes with a small hazard. A share λ of changes touch one class
// alone, and the others touch each class with probability π. A touched class draws a new rate. So a
// change at time τ has the odds, against none,
//
//   hazard × ((1 − λ) Π_k (1 − π + π L_k) + λ mean_k L_k),
//
// where L_k is the likelihood ratio of class k's samples since τ, under a new rate against its old
// belief. That belief is a mixture over where the class's segment began. `accept_change` folds the
// candidates for τ into the mixtures, so later samples still refine when the change came and which
// classes it touched.
//
// Rates may lie closer to ½ than the prior for a new rate has them. Each class's first samples then
// look a little like a change, and over many classes that adds up to an alarm. So beyond four
// classes, the old beliefs learn from all of them together how widely the rates are spread, and the
// hazard is divided among the classes to allow for what they still get wrong.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/options.hpp"

namespace sortie {

struct ChangeOptions {
  double hazard = 1e-4;
  double touch = 0.8;
  double lone_share = 0.02;
  double segment_prior = 0.3;
  int candidates = 16;

  void declare(Declarations& options);
};

class ChangePosterior {
 public:
  /// Estimates are means under Beta(prior, prior), averaged over the segment's start.
  ChangePosterior(const ChangeOptions& options, double prior) : options_(options), prior_(prior) {}

  void observe(std::size_t class_id, bool success);

  /// The probability of a change since the last accepted one.
  double change_probability() const { return odds_ / (1 + odds_); }

  /// Starts to watch for the next change. Returns each class's estimate from before the likeliest
  /// τ.
  std::vector<double> accept_change();

  double estimate(std::size_t class_id) const;

 private:
  /// The samples of one class since some start, and the weight of that start.
  struct Run {
    double successes = 0;
    double samples = 0;
    double weight = 1;

    double mean(double prior) const { return (successes + prior) / (samples + 2 * prior); }
    double chance(bool success, double prior) const {
      return ((success ? successes : samples - successes) + prior) / (samples + 2 * prior);
    }
    /// Counts an outcome that had this chance, and weighs the run by it.
    void observe(bool success, double chance);
  };

  /// A run since a candidate's τ, weighted by L. It is empty if `start` is not that candidate's.
  struct RunSince {
    Run run;
    std::int64_t start = -1;
  };

  struct Class {
    std::vector<Run> mixture{1};
    std::vector<RunSince> since;  ///< By slot.
  };

  struct Candidate {
    std::int64_t start;  ///< τ, in samples.
    std::size_t slot;
    double prior;       ///< The hazard, times the starts that it stands for.
    double shared = 1;  ///< Π_k (1 − π + π L_k)
    double lone = 0;    ///< Σ_k (L_k − 1)
    double odds = prior;
  };

  /// Updates a class's old belief, and the spread of the rates. Returns the outcome's chance.
  double observe_unchanged(Class& known, bool success);
  /// Frees a slot by merging the two neighbours that differ least for their age. Returns the slot.
  std::size_t merge_candidates();
  double mixed(double shared, double lone) const {
    return (1 - options_.lone_share) * shared + options_.lone_share * lone;
  }
  static Run run_since(const Class& known, const Candidate& candidate);
  /// Where the class's segment began, given all samples. The weights sum to 1.
  void find_runs(const Class& known, std::vector<Run>& runs) const;

  const ChangeOptions& options_;
  double prior_;
  /// The old rates may be drawn from Beta(a, a), with a as these multiples of `segment_prior`.
  static constexpr std::array<double, 4> spreads{1, 3, 12, 200};
  std::array<double, spreads.size()> spread_chances_{1};
  std::vector<Class> classes_;
  std::vector<Candidate> candidates_;  ///< Oldest first.
  std::int64_t samples_ = 0;
  double odds_ = 0;
};

}  // namespace sortie
