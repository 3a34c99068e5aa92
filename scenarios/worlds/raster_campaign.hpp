// A raster policy on a real scan. The scenario's raster is the quick scan, with no noise added.
#pragma once

#include "scenarios/worlds/raster_simulator.hpp"
#include "sim/campaign.hpp"

namespace sortie {

/// With the setup's first policy. The setup must outlive the result.
std::unique_ptr<Campaign> make_raster_campaign(const RasterSetup& setup, Trial trial);

}  // namespace sortie
