// A folder with one text matrix or TIFF image per element, named for that element.
#pragma once

#include "environments/formats/scan.hpp"
#include "sim/input_files.hpp"

namespace sortie {

LoadedScan read_image_folder(const ScanRequest& request, InputFiles& files);

}  // namespace sortie
