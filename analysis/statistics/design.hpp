// Lays a study's cells out as levels × conditions, and gathers paired estimates over them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/statistics/estimate.hpp"
#include "analysis/store/store.hpp"

namespace sortie {

/// Something that varies in a study: an axis of the grid, or the policy. Cells are numbered
/// point × policies + policy, so a cell's number is the sum of one offset from each factor.
struct Factor {
  struct Level {
    Value value;
    std::size_t offset;
  };

  std::string name;
  std::vector<Level> levels;

  /// The level that `text` names as typed, or as a number or time.
  std::optional<std::size_t> match(const std::string& text) const;
  /// The same, where `flag` opens the error if there is no such level.
  std::size_t find(const std::string& text, std::string_view flag) const;
};

/// The axes and then the policy, cut down by KEY=VALUE filters.
std::vector<Factor> factors_of(const Catalog& catalog, std::span<const std::string> where);

/// What a verdict compares unless it is told: `analysis.by`, or else the only thing that the study
/// varies. It is the policy if there is neither, or if `where` or `select` takes that away.
std::string default_factor(const Catalog& catalog, std::span<const std::string> where = {},
                           const std::string& select = {});

/// The level that `analysis.baseline` names, or else the first.
std::size_t default_baseline(const Catalog& catalog, const Factor& factor);

/// The catalog's scenario, with only the policies, cases and values that these factors keep.
Value scenario_of(const Catalog& catalog, std::span<const Factor> factors);

/// Removes the factor of that name, and returns it.
Factor take_factor(std::vector<Factor>& factors, const std::string& name, std::string_view flag);

/// The offsets of all combinations, with the last factor changing fastest.
std::vector<std::size_t> cross(std::span<const Factor> factors);

enum class Trials { all, even, odd };

struct Design {
  struct Pair {
    std::size_t level;
    std::size_t against;
  };

  std::vector<std::size_t> levels;      ///< Offsets.
  std::vector<std::size_t> conditions;  ///< Offsets.
  std::vector<Pair> pairs = {};
  std::size_t pairs_by_condition = 0;  ///< So many of the first pairs are also kept unpooled.
  Trials trials = Trials::all;
};

/// A difference counts only where both missions have a value.
struct Tally {
  std::vector<Estimate> levels;
  std::vector<double> largest;  ///< Each level's largest single value.
  std::vector<Estimate> pairs;
  std::vector<std::vector<Estimate>> pairs_by_condition;
  /// Empty but for the levels that those pairs are against.
  std::vector<std::vector<Estimate>> levels_by_condition;
  std::size_t missing_values = 0;
};

Tally tally(const Store& store, std::size_t metric, const Design& design);

}  // namespace sortie
