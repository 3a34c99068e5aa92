// A layer of real values, read from a band of a grid or a column of a table.
#pragma once

#include "environments/terrain/site_layout.hpp"
#include "environments/terrain/terrain_options.hpp"
#include "sim/expedition/terrain.hpp"

namespace sortie {

struct LayerFile {
  SiteLayout layout;
  SiteValues values;
  std::string unit;
  std::vector<std::string> notes;
};

/// Rows at one position are averaged. Throws an InputError.
LayerFile read_layer(Decoded data, const LayerOptions& layer, const TerrainOptions& map);

}  // namespace sortie
