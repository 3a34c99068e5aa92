// A map of classes, read from a table with one row per cell: x, y, class and perhaps an outcome.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "environments/formats/table.hpp"
#include "sim/expedition/terrain.hpp"

namespace sortie {

struct ClassMap {
  struct Columns {
    std::size_t x;
    std::size_t y;
    std::size_t label;
    std::optional<std::size_t> outcome;
  };

  MapGrid grid;  ///< Its coordinates are taken as metres.
  std::vector<std::string> classes;
  std::vector<std::uint16_t> labels;  ///< By the cell's index; `Terrain::unmapped` in holes.
  std::vector<bool> outcomes;         ///< Likewise, or empty.
  std::vector<std::size_t> cells;     ///< How many each class has.
  std::vector<std::size_t> successes;
  std::size_t rows_without_class = 0;
  std::vector<std::string> unused_columns;
};

/// Rows may come in any order. A cell with no row, or with an empty class, is a hole.
ClassMap read_class_map(Table& table, const ClassMap::Columns& columns);

}  // namespace sortie
