// What figures call the keys that a study sweeps.
#pragma once

#include <vector>

#include "analysis/store/catalog.hpp"
#include "sim/world.hpp"

namespace sortie {

/// A column for each axis of the catalog's grid, with plain words and the unit of its option.
std::vector<Column> label_swept_keys(const Catalog& catalog, const World& world);

}  // namespace sortie
