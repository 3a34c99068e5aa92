// What missions leave behind: tables of numbers, and what their columns mean.
#pragma once

#include <limits>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "sim/random.hpp"

namespace sortie {

/// A value that does not exist, such as a detection delay in a world with no change.
constexpr double missing = std::numeric_limits<double>::quiet_NaN();

enum class Better { lower, higher, neither };

struct Column {
  std::string name;
  std::string unit = {};
  Better better = Better::neither;
  /// It drifts with the number of samples, so it cannot rank different sample budgets. Its world
  /// must have the `samples_metric`.
  bool needs_equal_samples = false;
  /// What a figure calls it. If empty, the name with spaces for underscores.
  std::string words = {};
  /// Where it holds names: each by its `name_code`, which is the number that is stored.
  std::map<double, std::string> names = {};
  /// A policy can earn it with no sample, and is then ranked like any other.
  bool needs_no_samples = false;

  Column in_words(std::string text) const {
    Column worded = *this;
    worded.words = std::move(text);
    return worded;
  }

  /// Wording makes no difference to what a column holds.
  bool operator==(const Column& other) const {
    return name == other.name && unit == other.unit && better == other.better &&
           needs_equal_samples == other.needs_equal_samples;
  }
};

/// The same in every study, so that it does not depend on which other names there are.
inline double name_code(std::string_view name) {
  return static_cast<double>(Purpose(name).hash() >> 12U);
}

/// Where a world has a metric of this name, a policy that takes none ranks last.
constexpr const char* samples_metric = "samples";
/// Where a world has this one, it says when a mission ended.
constexpr const char* time_used_metric = "time_used";

/// A study's first table is "missions", with one row of metrics per mission. Any others have any
/// number of rows per mission.
struct TableLayout {
  std::string name;
  std::vector<Column> columns;

  bool operator==(const TableLayout&) const = default;
};

/// One mission's results: for each table, its rows one after another.
using MissionRows = std::vector<std::vector<double>>;

}  // namespace sortie
