// All that a terrain reads from files, brought onto one set of sites, and cut down as the scenario
// asks.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "environments/terrain/class_map.hpp"

namespace sortie {

/// What no file gives is null.
struct MapFiles {
  Sites sites;
  std::shared_ptr<const ClassMap> classes;
  SiteValues elevation;  ///< In metres.
  std::vector<SiteValues> layers;

  /// What it has at some of its sites, which become those of `part`.
  MapFiles at(Sites part, const SiteSources& sources) const;
  /// Whether every file has something there.
  bool is_complete(std::uint32_t site) const;
};

struct LoadedMap {
  MapFiles map;
  std::vector<std::string> units;  ///< Of the layers.
  std::vector<std::string> notes;
  std::string source;  ///< The file that gives the sites, if one does.
  std::string coordinate_system;
};

LoadedMap load_map(const TerrainOptions& options, const Section& table, InputFiles& files);

}  // namespace sortie
