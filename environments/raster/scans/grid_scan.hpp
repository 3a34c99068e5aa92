// A cube or an array as a scan, whose bands are the channels.
#pragma once

#include "environments/raster/scans/scan.hpp"

namespace sortie {

LoadedScan read_grid_scan(GridFile& grid, const ScanRequest& request);

/// Gives the scan a position for each of the grid's cells.
void take_positions(const GridFile& grid, LoadedScan& scan);

}  // namespace sortie
