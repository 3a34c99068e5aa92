// A kind of world that scenarios can describe. `environment.type` decides which one it is.
//
// A world registers itself as a policy does. Its environments, metrics, figures and conformance
// cases register under its name, and nothing else needs to know of it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/config/registry.hpp"
#include "sim/simulation.hpp"
#include "sim/study_options.hpp"

namespace sortie {

/// The scenario at one sweep point: see scenarios/loading/settings.hpp.
class Settings;

struct World {
  /// A top-level table that the world reads, beside [environment] and [policies].
  struct Table {
    std::string name;
    std::string summary;
    std::vector<Option> options;
  };

  std::string name;  ///< The family of its environments and metrics.
  /// Without one called "analysis", scenarios get that of `AnalysisOptions`.
  std::vector<Table> tables;
  /// What a verdict calls ground that is the same in every trial.
  std::string ground = name;
  /// A sentence on how to make all policies take equally many samples, if there is a way.
  std::string equal_samples_advice = {};
  /// Checks the settings of the current sweep point, and makes its simulation.
  std::unique_ptr<Simulation> (*prepare)(Settings& settings) = nullptr;
};

/// Null if none has that name.
inline const World* find_world(std::string_view name) {
  const Entry* entry = Registry::instance().find(Role::world, name);
  return entry != nullptr ? &entry->as<World>() : nullptr;
}

/// Registers a world whose Simulation, S, is built from (Settings&).
template <class S>
struct RegisterWorld {
  explicit RegisterWorld(World world) {
    world.prepare = [](Settings& settings) -> std::unique_ptr<Simulation> {
      return std::make_unique<S>(settings);
    };
    Registry::instance().add(Entry::holding(Role::world, world.name, {world.name, ""}, world));
  }
};

/// Registers the text of a scenario, for `sortie new KIND` to print.
struct RegisterTemplate {
  RegisterTemplate(const std::string& kind, std::string text) {
    Registry::instance().add(
        Entry::holding(Role::scenario_template, "", {kind, ""}, std::move(text)));
  }
};

}  // namespace sortie
