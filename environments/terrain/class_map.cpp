#include "environments/terrain/class_map.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include <fmt/core.h>

#include "environments/formats/at_key.hpp"
#include "environments/formats/matrix.hpp"
#include "environments/lattice.hpp"

namespace sortie {
namespace {

constexpr const char* rates_advice =
    "For a map without outcomes, give `classes` and their `success` rates.";

void check_cells(std::size_t cells) {
  if (cells <= most_map_cells) return;
  throw InputError(fmt::format("the map spans {}; the limit is {}", counted(cells, "cell"),
                               counted(most_map_cells, "cell")));
}

std::uint16_t checked_label(std::size_t label) {
  if (label < most_map_classes) return label;
  throw InputError("a map has at most " + counted(label, "class", "classes"));
}

void lay_out(ClassMap& map, MapGrid grid) {
  check_cells(grid.cells());
  map.grid = grid;
  map.labels.resize(grid.cells(), Terrain::unmapped);
  map.outcomes.resize(grid.cells());
}

MapGrid fit_grid(std::span<const Position> positions) {
  const std::optional<Lattice> lattice = Lattice::fit(positions);
  if (!lattice) {
    throw InputError(
        "the positions do not lie on a regular grid, or fill under a twentieth of it. A map has a "
        "row for each cell; for scattered points, use type = \"survey\"");
  }
  const auto axis = [](const Lattice::Axis& own, const Lattice::Axis& other) {
    const double step = own.nodes > 1 ? own.step : other.step;
    return MapGrid::Axis{static_cast<std::int32_t>(own.nodes), own.origin, step, step};
  };
  return {axis(lattice->x, lattice->y), axis(lattice->y, lattice->x)};
}

/// Rows may come in any order.
void read_rows(Table& table, SiteRows& rows, std::size_t x, std::size_t y, ClassMap& map) {
  std::vector<Position> positions;
  std::vector<std::pair<std::uint16_t, bool>> sites;
  while (rows.next({x, y})) {
    positions.push_back({table.number(x), table.number(y)});
    sites.emplace_back(checked_label(rows.label), rows.success);
  }
  lay_out(map, fit_grid(positions));
  for (std::size_t row = 0; row < sites.size(); ++row) {
    const Position at = positions[row];
    const std::uint32_t index = map.grid.index(map.grid.cell_at(at.x, at.y).value());
    if (map.labels[index] != Terrain::unmapped &&
        sites[row] != std::pair<std::uint16_t, bool>(map.labels[index], map.outcomes[index])) {
      throw InputError(fmt::format(
          "two rows disagree about the cell at x = {}, y = {}; a map has one row for each cell",
          at.x, at.y));
    }
    map.labels[index] = sites[row].first;
    map.outcomes[index] = sites[row].second;
  }
  map.classes = rows.classes.names();
  map.notes = rows.notes({x, y});
  map.seems_in_degrees = folded(table.headings()[x]).starts_with("lon");
}

/// A map's axes ascend, so it also says whether the file's runs the other way.
std::pair<MapGrid::Axis, bool> axis_of(const std::vector<double>& places, std::size_t cells) {
  if (places.size() < 2)
    return {{static_cast<std::int32_t>(cells), places.empty() ? 0 : places[0]}, false};
  const double step = (places.back() - places.front()) / static_cast<double>(cells - 1);
  if (!is_evenly_spaced(places)) throw InputError("its coordinates are not evenly spaced");
  return {{static_cast<std::int32_t>(cells), std::min(places.front(), places.back()),
           std::abs(step), std::abs(step)},
          step < 0};
}

/// With −1 missing, as in a table.
std::vector<double> values_of(GridFile& grid, std::size_t band) {
  std::vector<double> values = grid.read_band(band);
  if (std::ranges::none_of(values, is_truly_negative)) std::ranges::replace(values, -1, NAN);
  return values;
}

std::size_t find_band(const std::vector<std::string>& names, const std::string& wanted,
                      const char* key) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (folded(names[i]) == folded(wanted) || wanted == std::to_string(i + 1)) return i;
  }
  throw InputError(
      fmt::format("no band is named {}. Set `{}` to a band's number, from 1, or its name: {}",
                  shown(wanted), key, listed(names)));
}

/// By cell: 1, 0 or NaN.
std::vector<double> outcomes_of(GridFile& grid, const TerrainOptions& options) {
  const std::vector<std::string> names = grid.band_names("band_");
  if (!options.outcome) {
    if (names.size() == 1)
      throw InputError(fmt::format("it has no band of outcomes. {}", rates_advice));
    return values_of(grid, find_band(names, options.outcome_column, "outcome_column"));
  }
  Condition condition(*options.outcome, names);
  std::map<std::size_t, std::vector<double>> bands;
  for (const std::size_t band : condition.channels()) bands[band] = values_of(grid, band);
  std::vector<double> outcomes(grid.cells());
  std::vector<double> values(names.size());
  for (std::size_t cell = 0; cell < outcomes.size(); ++cell) {
    for (const auto& [band, all] : bands) outcomes[cell] += 0 * (values[band] = all[cell]);
    outcomes[cell] += condition.holds(values) ? 1 : 0;
  }
  return outcomes;
}

void read_grid(GridFile& grid, const TerrainOptions& options, ClassMap& map) {
  check_cells(grid.cells());
  if (grid.shear.x != 0 || grid.shear.y != 0)
    throw InputError("its grid is turned against north. Straighten it with gdalwarp");
  const auto [x, is_leftward] = axis_of(grid.xs, grid.width);
  const auto [y, is_downward] = axis_of(grid.ys, grid.height);
  lay_out(map, {x, y, grid.xs.empty()});
  if (grid.metres_per_unit > 0) {
    const double latitude =
        grid.position_unit == "deg" ? y.place(0) + y.step * (y.cells - 1) / 2 : 0;
    map.grid.x.metres *= grid.metres_per_unit * std::cos(latitude * std::numbers::pi / 180);
    map.grid.y.metres *= grid.metres_per_unit;
  }
  map.seems_in_degrees = grid.position_unit == "deg" && grid.metres_per_unit == 0;
  map.notes = grid.notes;

  const std::size_t band = grid.bands.size() == 1 ? 0
                                                  : find_band(grid.band_names("band_"),
                                                              options.class_column, "class_column");
  const std::vector<double> values = values_of(grid, band);
  const std::vector<double> outcomes =
      options.success ? std::vector<double>(values.size()) : outcomes_of(grid, options);
  std::map<double, std::uint16_t> labels;
  for (std::size_t cell = 0; cell < values.size(); ++cell) {
    if (std::isnan(values[cell] + outcomes[cell])) continue;
    if (outcomes[cell] != 0 && outcomes[cell] != 1)
      throw InputError(
          fmt::format("found the outcome {}, expected 1 or 0. `outcome` can make one from a number",
                      outcomes[cell]));
    const auto [entry, is_new] = labels.try_emplace(values[cell], labels.size());
    const std::size_t column = is_leftward ? grid.width - 1 - cell % grid.width : cell % grid.width;
    const std::size_t row = is_downward ? grid.height - 1 - cell / grid.width : cell / grid.width;
    map.labels[row * grid.width + column] = checked_label(entry->second);
    map.outcomes[row * grid.width + column] = outcomes[cell] == 1;
    if (!is_new) continue;
    const std::string& name = grid.bands[band].categories[values[cell]];
    map.classes.push_back(name.empty() || !is_utf8(name) || std::ranges::contains(map.classes, name)
                              ? fmt::format("{}", values[cell])
                              : name);
  }
}

/// Nothing if it has no header, and so is a matrix.
std::optional<Table> as_table(const DelimitedText& text, const TerrainOptions& options) {
  try {
    return Table(
        text, {options.x_column, options.y_column, options.class_column, options.outcome_column});
  } catch (const InputError&) {
    DelimitedText first = text;
    if (!options.success || !first.next() || !first.try_number(0)) throw;
    return std::nullopt;
  }
}

}  // namespace

ClassMap read_class_map(Decoded data, const TerrainOptions& options, const Section& section) {
  ClassMap map;
  const auto in_file = [&](const auto& work) { return at_key(section["file"], work); };
  std::optional<Table> table = data.index() == 0
                                   ? in_file([&] { return as_table(std::get<0>(data), options); })
                                   : std::nullopt;
  if (table) {
    const std::size_t x =
        at_key(section["x_column"], [&] { return table->column(options.x_column); });
    const std::size_t y =
        at_key(section["y_column"], [&] { return table->column(options.y_column); });
    if (!options.success && !options.outcome && table->find(options.class_column) &&
        !table->find(options.outcome_column)) {
      section["outcome_column"].fail(
          fmt::format("{}: no column is named {}. {}\n  {}", table->text().name(),
                      shown(options.outcome_column),
                      suggestion(options.outcome_column, table->headings()), rates_advice));
    }
    SiteRows rows(*table, options, section, !options.success);
    in_file([&] { read_rows(*table, rows, x, y, map); });
  } else {
    in_file([&] {
      read_grid(data.index() == 0 ? *read_matrix(std::get<0>(data)) : *std::get<1>(data), options,
                map);
    });
  }

  map.cells.resize(map.classes.size());
  map.successes.resize(map.classes.size());
  for (std::size_t cell = 0; cell < map.labels.size(); ++cell) {
    if (map.labels[cell] == Terrain::unmapped) continue;
    ++map.cells[map.labels[cell]];
    map.successes[map.labels[cell]] += map.outcomes[cell] ? 1 : 0;
  }
  if (std::accumulate(map.cells.begin(), map.cells.end(), std::size_t{0}) < 2) {
    section["file"].fail("a map needs at least two cells with a class");
  }
  const MapGrid& grid = map.grid;
  map.seems_in_degrees |= grid.x.metres < 0.02 && grid.x.metres == grid.x.step &&
                          std::abs(grid.x.origin) <= 360 && std::abs(grid.y.origin) <= 90;
  return map;
}

}  // namespace sortie
