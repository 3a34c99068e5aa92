// What a report has to say of a study: its comparisons, and the policies that it dwells on.
#pragma once

#include <string>
#include <vector>

#include "analysis/report/drawing/figure.hpp"
#include "analysis/statistics/comparison.hpp"

namespace sortie {

/// One level minus another.
struct Duel {
  std::size_t level;
  std::size_t against;
  LevelResult result;
};

/// A comparison on one metric.
struct Verdict {
  Comparison comparison;
  std::size_t metric = 0;
  /// The level with the best mean against some of the others, in order; empty if none leads.
  std::vector<Duel> duels = {};
};

struct Findings {
  /// The store must already be narrowed to the question's `where`, and its `by` be filled in.
  Findings(const Store& results, ComparisonRequest question);

  /// What the report opens with.
  const std::vector<Verdict>& answers() const {
    return other_answers.empty() ? verdicts : other_answers;
  }

  const std::string& name(std::size_t policy) const { return catalog.policies()[policy]; }
  /// The same in every figure.
  Style style(std::size_t policy) const;
  /// Of the featured policies.
  std::vector<LegendEntry> legend() const;

  const Store& store;
  const Catalog& catalog;
  /// Their levels are the catalog's policies, and their conditions its sweep points. Only featured
  /// policies have `conditions` and duels.
  std::vector<Verdict> verdicts;
  std::vector<Verdict> other_answers;  ///< Where the question is another one.
  /// Those with a colour of their own, in the catalog's order: all, or the baseline and the best.
  std::vector<std::size_t> featured;
};

}  // namespace sortie
