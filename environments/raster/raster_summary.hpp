// What `sortie check` says of any raster: its size, extent and range of counts.
#pragma once

#include <string>
#include <vector>

#include "sim/raster/raster.hpp"

namespace sortie {

/// Such as "x from 0 to 179, y from 0 to 169 (pixel)".
std::string extent(const Raster& raster);

/// Its points, channels and extent.
std::string dimensions(const Raster& raster);

/// `lines`, and then the range of counts in each channel.
std::vector<std::string> with_count_ranges(std::vector<std::string> lines, const Raster& raster);

}  // namespace sortie
