// Each class's chance of a success, in each region of a map.
#pragma once

#include "environments/terrain/class_map.hpp"

namespace sortie {

/// By `region_of`, and then by class.
using RateTable = std::vector<std::vector<double>>;

/// The rates that the scenario gives. It also sets the map's regions.
RateTable read_rates(const TerrainOptions& options, const Section& table, TerrainEnvironment& map);

/// How often each class succeeds in a file.
RateTable recorded_rates(const ClassMap& recorded);

/// `recorded` is null where classes are generated.
MapRates weigh_rates(const TerrainEnvironment& map, const RateTable& success,
                     const ClassMap* recorded);

}  // namespace sortie
