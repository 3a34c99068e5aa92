// A map of classes, read from a table with one row per site, or from a band of a grid.
#pragma once

#include "environments/terrain/site_layout.hpp"
#include "environments/terrain/terrain_options.hpp"
#include "sim/expedition/terrain.hpp"

namespace sortie {

struct ClassMap {
  SiteLayout layout;
  std::vector<std::string> classes;   ///< None if the file only serves layers.
  std::vector<std::uint16_t> labels;  ///< By site; `Terrain::unmapped` in holes.
  std::vector<bool> outcomes;         ///< Likewise, if it `has_outcomes`.
  bool has_outcomes = false;
  std::string lacks_outcomes;      ///< Otherwise, what to tell a user who needs them.
  std::vector<std::size_t> cells;  ///< How many each class has.
  std::vector<std::size_t> successes;
  std::vector<std::string> notes;

  /// Its classes and outcomes at other sites.
  ClassMap at(const SiteSources& sources) const;
  /// Works out `cells` and `successes`.
  void count();
};

/// A cell with no row, or with no class or outcome, is a hole. The file needs no outcomes.
/// Fails through the keys of `section`.
ClassMap read_class_map(Decoded data, const TerrainOptions& options, const Section& section);

}  // namespace sortie
