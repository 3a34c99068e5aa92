// A raster scan that a rover makes where it has sampled, under a raster policy of its own.
#pragma once

#include <memory>
#include <vector>

#include "sim/kernel/clock.hpp"
#include "sim/kernel/trace.hpp"
#include "sim/raster/plan.hpp"
#include "sim/raster/policy.hpp"

namespace sortie {

/// What is kept of a scan. Its raster is too large to keep for every stop.
struct StopResult {
  Ticks time_used;
  std::int64_t bytes;
  double entropy;
  double reconstruction_error;
};

struct RasterStops {
  std::vector<bool> stops_at;  ///< By class.
  ScanOptions scan;
  std::shared_ptr<const RasterEnvironment> environment;
  std::shared_ptr<const Component> policy;
  bool has_one_channel = false;
  std::int64_t point_bytes = 0;
  std::int64_t sample_bytes = 0;

  Ticks most_time() const;
  std::int64_t most_bytes() const;

  /// The raster, its noise and the policy's random stream depend on the trial and `site` alone.
  StopResult run(Trial trial, std::uint32_t site, Clock& clock, const Tracer& tracer) const;
};

}  // namespace sortie
