// Tables with one row per point: the user's own, PIXL's RQA, RQB and RQC, and PIQUANT's.
#pragma once

#include "environments/formats/table.hpp"
#include "environments/raster/scans/scan.hpp"

namespace sortie {

LoadedScan read_point_table(Table table, const ScanRequest& request);

/// Whether a row near the top names an element over a column of numbers, as no matrix does.
bool has_element_header(DelimitedText text);

}  // namespace sortie
