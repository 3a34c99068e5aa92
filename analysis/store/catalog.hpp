// What a study is: everything that a store knows apart from the missions themselves.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/store/grid.hpp"
#include "analysis/store/policy_code.hpp"
#include "sim/config/value.hpp"
#include "sim/results.hpp"

namespace sortie {

/// One of `count` equal shares of a study. The whole study is share 0 of 1.
struct Shard {
  std::uint32_t index = 0;
  std::uint32_t count = 1;

  bool operator==(const Shard&) const = default;
};

class Catalog {
 public:
  /// The resolved scenario: defaults filled in, and whole keys in `sweep` and `cases`. In a store
  /// it has every policy, case, value and trial that any run asked for.
  const Value& scenario() const { return scenario_; }
  void set_scenario(Value scenario);

  // These follow from the scenario.
  const Grid& grid() const { return grid_; }
  const std::vector<std::string>& policies() const { return policies_; }
  std::uint32_t trials() const;
  std::string title() const;
  std::size_t missions() const { return grid_.points() * policies_.size() * trials(); }

  /// The first two throw an InputError that lists the names allowed.
  std::size_t table_index(std::string_view name) const;
  std::size_t metric_index(std::string_view name) const;
  std::optional<std::size_t> find_metric(std::string_view name) const;

  /// The part of `scenario` that the last run asked for, which is what verdicts cover.
  const Value& asked() const { return asked_part.is_null() ? scenario_ : asked_part; }
  /// An axis of the grid, as figures call it.
  Column swept_key(std::size_t axis) const;

  /// Adds the names that the columns of equal tables hold.
  void take_names(const std::vector<TableLayout>& alike);

  Value to_value() const;
  static Catalog from_value(const Value& value);

  std::string world;
  std::string folder;           ///< Where the scenario's relative paths start.
  std::string build;            ///< Of the last run.
  std::string simulation_code;  ///< Of that build.
  std::vector<TableLayout> tables;
  std::vector<Column> swept_keys;
  Value asked_part;  ///< Nothing if that is the whole scenario.

  // These describe what was asked.
  std::vector<std::string> verdict_metrics;
  /// What some sweep point needs the verdict to rest on, unless `analysis.metric` is given.
  std::vector<std::string> required_metrics;
  /// Every trial meets the same ground, so a verdict holds for that one only.
  bool is_fixed_world = false;
  /// Every trial meets the same sites in the same order.
  bool is_one_mission = false;
  /// The metrics that cannot say which is better in this study, each with a sentence on why.
  std::map<std::string, std::string> unranked_metrics;
  /// What was read from the data files and what was left out, a line each.
  std::vector<std::string> notes;

  /// Checksums of the data files, and of any code outside the simulation that shapes all rows.
  std::map<std::string, std::string> inputs;
  std::map<std::string, PolicyCode> policy_code;
  Shard shard;

 private:
  Value scenario_;
  Grid grid_;
  std::vector<std::string> policies_;
};

}  // namespace sortie
