// A campaign's picks as text that spreadsheets and map programs open.
#pragma once

#include <span>
#include <string>

#include "analysis/tables/csv.hpp"

namespace sortie {

/// A header, and a row for each. A route is written as a LINESTRING in well-known text.
void export_picks(std::span<const std::string> fields, const Value::List& picks, RowSink& sink);

/// A point for each pick, and a line for each route. `coordinate_system` is well-known text, or
/// empty. Throws an InputError if the picks have no positions.
std::string picks_as_geojson(const Value::List& picks, const std::string& coordinate_system);

}  // namespace sortie
