// The kinds of world that a scenario can describe. `environment.type` decides which one it is.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "scenarios/loading/settings.hpp"
#include "scenarios/worlds/simulation.hpp"

namespace sortie {

struct World {
  /// A top-level table that the world reads, beside [environment] and [policies].
  struct Table {
    std::string name;
    std::string summary;
    std::vector<Option> options;
  };

  std::string name;  ///< The family of its environments and metrics.
  std::vector<Table> tables;
  /// Checks the settings of the current sweep point, and makes its simulation.
  std::unique_ptr<Simulation> (*prepare)(Settings& settings);
};

std::span<const World> worlds();

World transect_world();
World raster_world();
World expedition_world();

}  // namespace sortie
