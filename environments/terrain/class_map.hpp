// A map of classes, read from a table with one row per cell, or from a band of a grid.
#pragma once

#include "environments/terrain/terrain_options.hpp"
#include "sim/expedition/terrain.hpp"

namespace sortie {

struct ClassMap {
  MapGrid grid;  ///< Its coordinates are taken as metres, unless the file says otherwise.
  std::vector<std::string> classes;
  std::vector<std::uint16_t> labels;  ///< By the cell's index; `Terrain::unmapped` in holes.
  std::vector<bool> outcomes;         ///< Likewise, if they were asked for.
  std::vector<std::size_t> cells;     ///< How many each class has.
  std::vector<std::size_t> successes;
  bool seems_in_degrees = false;  ///< And on no known planet.
  std::vector<std::string> notes;
};

/// A cell with no row, or with no class or outcome, is a hole. Fails through the keys of `section`.
ClassMap read_class_map(Decoded data, const TerrainOptions& options, const Section& section);

}  // namespace sortie
