// One raster scan under one policy, as a mission of its own or a stop in a longer one.
#pragma once

#include "sim/kernel/clock.hpp"
#include "sim/kernel/trace.hpp"
#include "sim/raster/policy.hpp"
#include "sim/raster/record.hpp"

namespace sortie {

/// Everything about a scan but its policy.
struct ScanSetup {
  const ScanOptions& options;  ///< Its time budget counts from the clock's present time.
  const Measurements& measurements;
  Clock& clock;
  Tracer tracer = Tracer();
  /// If it is given, it is pointed at the record while the scan is under way.
  const RasterRecord** record_so_far = nullptr;
};

/// Throws an InputError if a pool policy may not choose that point.
void check_choice(std::size_t point, const std::vector<bool>& sampled);

/// What a policy is told of a raster. The quick scan is left empty.
RasterBriefing brief(const ScanOptions& options, const Raster& raster, RandomStream random);

/// Makes a fresh policy and runs it. `maker` is a PolicyMaker of the options' mode, and `random`
/// becomes the policy's own stream.
RasterRecord run_scan(const ScanSetup& scan, const Component& maker, RandomStream random);

/// Scans every point, then samples what the policy chooses until a budget is spent. A choice that
/// is out of range or already sampled is an InputError.
RasterRecord run_pool_scan(const ScanSetup& scan, PoolPolicy& policy);

/// Asks the policy at each point while samples are left, and always finishes the quick scan.
RasterRecord run_stream_scan(const ScanSetup& scan, RasterStreamPolicy& policy);

}  // namespace sortie
