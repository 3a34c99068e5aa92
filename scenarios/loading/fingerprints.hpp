// Which code makes a study's numbers, so that rows of different code are never mixed.
#pragma once

#include "analysis/store/catalog.hpp"
#include "scenarios/loading/settings.hpp"

namespace sortie {

/// Fills in the build, each policy's code, and among the inputs any code that shapes all rows.
/// Requires the catalog's scenario and world, and settings that have been through every point.
void note_fingerprints(const Settings& settings, Catalog& catalog);

}  // namespace sortie
