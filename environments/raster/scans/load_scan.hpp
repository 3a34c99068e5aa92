// From a path to counts: interprets what the file holds, and removes what is not a count.
#pragma once

#include "environments/raster/scans/scan.hpp"

namespace sortie {

/// Nothing in the result's raster is missing.
LoadedScan load_scan(const ScanRequest& request);

/// Drops the channels that hold no number, then points that lack a value and points of padding.
/// Applies `counts_per_unit`, or fails for want of it.
void clean(LoadedScan& scan, const ScanRequest& request);

}  // namespace sortie
