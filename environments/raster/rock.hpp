// A made-up rock as an X-ray fluorescence scan would see it: interlocking crystals that gather in
// patches, rare small grains, mixed pixels wherever the beam straddles an edge, and counting noise.
#pragma once

#include <cstddef>

#include "sim/random.hpp"
#include "sim/raster/raster.hpp"

namespace sortie {

struct RockSize {
  std::size_t width;
  std::size_t height;
  std::size_t channels;
};

/// Row by row, with positions in pixels. Count levels resemble a 30 s dwell of PIXL.
Raster generate_rock(RockSize size, Trial trial);

}  // namespace sortie
