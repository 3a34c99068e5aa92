// Runs the missions of one raster sweep point, and turns their records into rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "analysis/metrics/raster_targets.hpp"
#include "sim/metric.hpp"
#include "sim/raster/record.hpp"
#include "sim/simulation.hpp"

namespace sortie {

/// A raster sweep point, checked.
struct RasterSetup {
  struct Policy {
    Purpose purpose;  ///< Of its own random stream.
    std::shared_ptr<const Component> maker;
  };

  std::uint64_t seed = 0;
  ScanOptions scan;
  std::shared_ptr<const RasterEnvironment> environment;
  std::vector<Policy> policies;
  std::vector<Target> targets;
  std::vector<std::size_t> checkpoints;  ///< Sample counts.
  bool lists_ids = false;                ///< Whether the picks have a column for them.
  double counts_per_unit = 1;  ///< By which the values of the raster's file were multiplied.
  Scorecard<RasterRecord> scorecard;
};

/// "missions", "checkpoints" and "picks".
std::vector<TableLayout> raster_tables(const RasterSetup& setup);

/// The setup must outlive the result.
std::unique_ptr<Simulator> make_raster_simulator(const RasterSetup& setup);

}  // namespace sortie
