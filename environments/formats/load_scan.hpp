// From a path to counts: picks the reader from the file itself, and removes what is not a count.
#pragma once

#include "environments/formats/scan.hpp"
#include "sim/input_files.hpp"

namespace sortie {

/// Nothing in the result's raster is missing. It is still in the file's units, with the file's own
/// positions, so that one reading serves any `counts_per_unit` and `positions`.
LoadedScan load_scan(const ScanRequest& request, InputFiles& files);

/// Applies `counts_per_unit`.
LoadedScan in_counts(LoadedScan scan, const ScanRequest& request);
/// Applies `positions`.
LoadedScan with_positions(LoadedScan scan, const ScanRequest& request, InputFiles& files);

/// Drops the channels that hold no number, then points that lack a value and points of padding.
/// Concentrations fail for want of `counts_per_unit`.
void clean(LoadedScan& scan, const ScanRequest& request);

}  // namespace sortie
