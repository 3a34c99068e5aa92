// Rare-target scoring. A target is a named condition on a raster's true counts, and a scan is
// scored on how many of its samples meet it.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "sim/config/section.hpp"
#include "sim/raster/record.hpp"
#include "sim/results.hpp"

namespace sortie {

struct Target {
  std::string name;
  std::string condition;
};

/// Reads a table of name = "condition", or nothing.
std::vector<Target> read_targets(const Section& table, std::span<const std::string> channels);

/// `<name>_hit_rate`, `<name>_precision` and `<name>_grains` for each.
std::vector<Column> target_columns(std::span<const Target> targets);

/// The points of one raster that meet one target.
class TargetMap {
 public:
  TargetMap(const Target& target, const Raster& raster);

  std::size_t count() const { return count_; }
  std::size_t grains() const { return std::ranges::max(grains_); }
  bool holds(std::size_t point) const { return grains_[point] != 0; }

  /// Appends the share of the target's points that were sampled, then the share of the samples that
  /// are target points. A share of nothing is `missing`. Last come the grains that have a sample.
  void score(const RasterRecord& record, std::vector<double>& row) const;

 private:
  std::vector<std::uint32_t> grains_;  ///< By point.
  std::size_t count_ = 0;
};

}  // namespace sortie
