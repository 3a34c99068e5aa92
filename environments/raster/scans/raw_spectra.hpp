// PIXL's RFS product: four stacked tables, aligned by row, of housekeeping, positions, and the
// spectra of detectors A and B. A second such set may follow, for long dwells.
#pragma once

#include "environments/formats/delimited_text.hpp"
#include "environments/raster/scans/scan.hpp"

namespace sortie {

/// `text` is at the first header. The detectors are summed, and positions come in millimetres.
LoadedScan read_raw_spectra(DelimitedText text, const ScanRequest& request);

}  // namespace sortie
