// The waypoints of a survey. Each rover sweeps its own strip of the map, to and fro along every
// `spacing`-th row. It then turns back along the next rows, and so on until it has driven them all.
#pragma once

#include <vector>

#include "sim/expedition/terrain.hpp"

namespace sortie {

struct SurveyPattern {
  std::size_t spacing = 1;
  std::size_t rovers = 1;  ///< Where they outnumber the rows of one sweep, each has part of a row.
};

/// From the first cell of the strip.
std::vector<MapCell> survey_route(const TerrainEnvironment& map, SurveyPattern pattern,
                                  std::size_t rover);

/// From any corner and any place along the way. What lies before that place is driven last.
std::vector<MapCell> shifted_survey_route(const TerrainEnvironment& map, SurveyPattern pattern,
                                          std::size_t rover, RandomStream& random);

}  // namespace sortie
