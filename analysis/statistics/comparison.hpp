// Which policy, case or setting is better, by how much and how surely.
//
// The things compared are *levels*. Every combination of whatever else varies is a *condition*. All
// missions of a trial share a world, so levels are paired by trial, and an estimate pooled over
// conditions averages within each trial first and takes the trial as its unit.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "analysis/statistics/design.hpp"
#include "analysis/statistics/estimate.hpp"
#include "analysis/store/store.hpp"

namespace sortie {

struct ComparisonRequest {
  std::string metric = {};  ///< By default the study's first verdict metric.
  std::string by = {};  ///< "policy", "case" or a swept key; by default the scenario's question.
  std::string baseline = {};            ///< By default the scenario's, or the first level.
  std::vector<std::string> where = {};  ///< KEY=VALUE. Several values of one key are all kept.
  /// A swept key. Each level gets its best value on even trials, and is judged on odd ones.
  std::string select = {};
  bool keeps_conditions = false;  ///< Fills each level's `conditions`.
};

/// Against the baseline. For a metric with no better direction, a win is the higher value.
/// A difference is `unsettled` if it rests on too few trials for its interval and test to hold.
enum class Standing { win, tie, loss, untested, unsettled };

/// A difference as figures show it: with no interval if it is unsettled.
inline Estimate to_draw(const Estimate& difference, Standing standing) {
  return standing == Standing::unsettled ? difference.without_interval() : difference;
}

struct ConditionResult {
  Estimate difference;
  double adjusted_p = missing;  ///< After Holm's correction over the level's conditions.
  Standing standing = Standing::untested;
};

struct LevelResult {
  std::string name;
  std::string selected;  ///< Its value of the `select` key.
  Estimate value;
  /// It takes no sample, and others do. It can lose a test but not win or tie one, and ranks last.
  bool is_idle = false;

  /// The places that the tests leave open to it: from one more than the number of levels shown to
  /// be better, to the number not shown to be worse. Both are 0 if it is not ranked.
  std::size_t rank = 0;
  std::size_t worst_rank = 0;

  // The rest is empty for the baseline.
  Estimate difference;          ///< This level minus the baseline.
  double adjusted_p = missing;  ///< After Holm's correction over all the pairs tested.
  Standing standing = Standing::untested;
  /// For a tie: the trials that would probably settle it, if the effect seen is real.
  std::optional<double> trials_to_settle;
  /// In the grid's order, over the axes that are free.
  std::vector<ConditionResult> conditions;
  std::array<std::size_t, 5> standings{};  ///< How many conditions have each.

  std::size_t count(Standing wanted) const { return standings.at(static_cast<int>(wanted)); }
};

/// Two levels between which no difference was shown.
struct OpenPair {
  std::size_t level;
  std::size_t against;
  Estimate difference;
  Standing standing;
  std::optional<double> trials_to_settle;
};

/// One level beats another in some conditions, and loses to it in others.
struct Reversal {
  std::size_t level;
  std::size_t against;
  std::optional<std::size_t> wins_at;  ///< A condition. Without one, it wins on average.
  std::size_t loses_at;
};

/// A ranking tests every pair of levels. Beyond this many, each meets only the baseline.
constexpr std::size_t most_ranked_levels = 50;

struct Comparison {
  ComparisonRequest request;  ///< With its defaults filled in.
  Column metric;              ///< Its `better` is `neither` if levels cannot be ranked by it.
  std::size_t baseline = 0;
  std::size_t conditions = 1;
  std::vector<LevelResult> levels = {};
  /// Best mean first, then those with no value. As given, if no direction is better.
  std::vector<std::size_t> order = {};
  std::vector<OpenPair> open_pairs = {};
  /// The factors that the conditions cross, where they have more than one level.
  std::vector<Factor> pooled = {};
  /// Of the pairs that reverse, the one with the best means. In a very large study, only pairs with
  /// the best mean or the baseline are searched.
  std::optional<Reversal> reversal = {};
  /// All trials are the same mission, so there is no rank or test.
  bool is_one_mission = false;
  /// Sentences that limit the verdict: a partial study, one fixed world, a single trial…
  std::vector<std::string> caveats = {};

  /// "foraging", or "mission.sample_cost = 2".
  std::string subject(std::size_t level) const;
  const char* condition_noun() const {
    return request.by == "policy" ? "sweep point" : "condition";
  }
  /// A condition's level of each pooled factor.
  std::vector<std::size_t> coordinates(std::size_t condition) const;
  /// "case = even, mission.sample_cost = 1".
  std::string condition_label(std::size_t condition) const;
  /// The levels that the tests leave in the running for first place, best mean first.
  std::vector<std::size_t> leaders() const;
};

/// Throws an InputError for an unknown metric, key or value. Memory does not grow with trials.
Comparison compare(const Store& store, ComparisonRequest request);

/// Every metric of one cell.
std::vector<Estimate> summarise(const Store& store, Cell cell);

/// The comparison on its metric, or if it names none, on each of the study's verdict metrics. The
/// last has a caveat if they disagree.
std::vector<Comparison> verdicts(const Store& store, ComparisonRequest request = {});

}  // namespace sortie
