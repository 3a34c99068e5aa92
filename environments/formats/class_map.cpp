#include "environments/formats/class_map.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "environments/formats/cell_text.hpp"
#include "environments/formats/class_columns.hpp"
#include "environments/lattice.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

struct Rows {
  std::vector<Position> positions;
  std::vector<std::uint16_t> labels;
  std::vector<bool> outcomes;
  ClassNames names;
  std::size_t without_class = 0;
};

/// As R, pandas, GDAL and spreadsheets write a cell with no data. "Na" is sodium.
bool is_no_data(std::string_view cell) {
  constexpr std::array<std::string_view, 8> marks{"",     "NA",  "N/A", "n/a",
                                                  "#N/A", "NaN", "nan", "-9999"};
  return std::ranges::count(marks, trimmed(cell)) > 0;
}

Rows read_rows(Table& table, const ClassMap::Columns& columns) {
  Rows rows;
  while (table.next()) {
    if (is_no_data(table.cell(columns.label))) {
      ++rows.without_class;
      continue;
    }
    rows.positions.push_back({table.required_number(columns.x), table.required_number(columns.y)});
    const std::uint32_t label = rows.names.read(table, columns.label);
    if (label == most_map_classes) {
      table.expected(columns.label, "one of at most " + counted(label, "class", "classes"));
    }
    rows.labels.push_back(label);
    rows.outcomes.push_back(columns.outcome && read_outcome(table, *columns.outcome));
  }
  return rows;
}

MapGrid fit_grid(std::span<const Position> positions) {
  const std::optional<Lattice> lattice = positions.empty() ? Lattice{} : Lattice::fit(positions);
  if (!lattice) {
    throw InputError(
        "the positions do not lie on a regular grid, or fill under a twentieth of it. A map has a "
        "row for each cell; for scattered points, use type = \"survey\"");
  }
  if (const std::size_t cells = lattice->x.nodes * lattice->y.nodes; cells > most_map_cells) {
    throw InputError(fmt::format("the map spans {}; the limit is {}", counted(cells, "cell"),
                                 counted(most_map_cells, "cell")));
  }
  const auto axis = [](const Lattice::Axis& own, const Lattice::Axis& other) {
    const double step = own.nodes > 1 ? own.step : other.step;
    return MapGrid::Axis{static_cast<std::int32_t>(own.nodes), own.origin, step, step};
  };
  return {axis(lattice->x, lattice->y), axis(lattice->y, lattice->x)};
}

}  // namespace

ClassMap read_class_map(Table& table, const ClassMap::Columns& columns) {
  const Rows rows = read_rows(table, columns);
  ClassMap map;
  map.grid = fit_grid(rows.positions);
  map.classes = rows.names.names();
  map.rows_without_class = rows.without_class;
  map.unused_columns = table.headings_besides(
      {columns.x, columns.y, columns.label, columns.outcome.value_or(columns.label)});
  map.labels.resize(map.grid.cells(), Terrain::unmapped);
  map.outcomes.resize(map.labels.size());
  map.cells.resize(map.classes.size());
  map.successes.resize(map.classes.size());
  for (std::size_t row = 0; row < rows.labels.size(); ++row) {
    const Position at = rows.positions[row];
    const std::uint32_t index = map.grid.index(map.grid.cell_at(at.x, at.y).value());
    const std::uint16_t label = rows.labels[row];
    if (map.labels[index] != Terrain::unmapped) {
      if (map.labels[index] == label && map.outcomes[index] == rows.outcomes[row]) continue;
      throw InputError(fmt::format(
          "two rows disagree about the cell at x = {}, y = {}; a map has one row for each cell",
          at.x, at.y));
    }
    map.labels[index] = label;
    map.outcomes[index] = rows.outcomes[row];
    ++map.cells[label];
    map.successes[label] += rows.outcomes[row] ? 1 : 0;
  }
  if (std::accumulate(map.cells.begin(), map.cells.end(), std::size_t{0}) < 2) {
    throw InputError("a map needs at least two cells with a class");
  }
  if (!columns.outcome) map.outcomes.clear();
  return map;
}

}  // namespace sortie
