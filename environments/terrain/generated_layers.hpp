// Layers that need no file: random fields, and coarse copies of other layers.
#pragma once

#include "environments/terrain/layer_options.hpp"
#include "sim/expedition/terrain.hpp"

namespace sortie {

/// A sum of waves whose spectrum is Matérn's, of order 5/2 at a roughness of 0 and 1/2 at 1. It is
/// scaled to have just that mean and standard deviation over the sites.
SiteValues random_layer(const Sites& sites, const LayerOptions& layer, RandomStream random);

/// The mean of each block with its noise, interpolated between the blocks' centres.
SiteValues coarse_copy(const Sites& sites, const std::vector<double>& values,
                       const LayerOptions& layer, RandomStream random);

}  // namespace sortie
