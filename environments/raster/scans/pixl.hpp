// PIXL's own products: raw spectra (RFS), positions (RXL), and pseudo-intensities (RPM).
#pragma once

#include <vector>

#include "environments/formats/delimited_text.hpp"
#include "environments/raster/scans/scan.hpp"

namespace sortie {

constexpr std::size_t pixl_bins = 4096;

/// Reads a table of points or an RFS product, whichever the text is. Refuses RPM and RXL products.
LoadedScan read_text_scan(DelimitedText text, const ScanRequest& request);

/// Gives the scan's points the positions of their PMCs. Fails if the table lacks any.
void join_positions(DelimitedText positions, LoadedScan& scan);

/// A table of `Name`, `StartChannel` and `EndChannel`, as the PIXL team keeps its windows.
std::vector<ElementWindow> read_windows(DelimitedText text);

}  // namespace sortie
