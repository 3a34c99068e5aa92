// Rows that belong to one point, because they share an id or a position: one for each detector, one
// for each channel, or repeated measurements. Each function takes a scan with a point for each row.
#pragma once

#include "environments/raster/scans/scan.hpp"

namespace sortie {

/// What tells a point's rows apart.
struct RowLabels {
  std::vector<std::string> names;
  std::vector<std::uint32_t> by_row;
  std::vector<double> live_times = {};  ///< By row; NaN if unknown.
};

/// Sums the detectors' counts, or averages other units. Labels are detectors, or PIQUANT's spectra
/// such as "Normal_A". Long dwells, bulk sums and points that lack a detector are left out.
void join_detectors(const RowLabels& labels, const ScanRequest& request, LoadedScan& scan);

/// Makes a channel of each label.
void spread_channels(const RowLabels& labels, const ScanRequest& request, LoadedScan& scan);

/// Does as `repeats` says with any rows that still repeat, and fails if it says nothing.
void settle_repeats(const ScanRequest& request, LoadedScan& scan);

}  // namespace sortie
