// A folder with one image per element, named for that element; or with a table for each line of a
// scan.
#pragma once

#include "environments/raster/scans/scan.hpp"

namespace sortie {

LoadedScan read_image_folder(const ScanRequest& request);

}  // namespace sortie
