#include "environments/terrain/class_map.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "environments/formats/at_key.hpp"

namespace sortie {
namespace {

constexpr const char* rates_advice =
    "For a map without outcomes, give `classes` and their `success` rates.";

std::uint16_t checked_label(std::size_t label) {
  if (label < most_map_classes) return label;
  throw InputError("a map has at most " + counted(label, "class", "classes"));
}

void make_room(ClassMap& map, SiteLayout layout) {
  map.layout = std::move(layout);
  map.labels.resize(map.layout.sites.size(), Terrain::unmapped);
  map.outcomes.resize(map.labels.size());
}

/// Rows may come in any order.
void read_rows(Table& table, SiteRows& rows, std::size_t x, std::size_t y, ClassMap& map) {
  std::vector<Position> positions;
  std::vector<std::pair<std::uint16_t, bool>> sites;
  while (rows.next({x, y})) {
    positions.push_back({table.number(x), table.number(y)});
    sites.emplace_back(checked_label(rows.label), rows.success);
  }
  make_room(map, lay_out(positions, table.headings()[x]));
  for (std::size_t row = 0; row < sites.size(); ++row) {
    const Position at = positions[row];
    const std::uint32_t index = map.layout.sites.nearest(at);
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
}

/// With −1 missing, as in a table.
std::vector<double> values_of(GridFile& grid, std::size_t band) {
  std::vector<double> values = grid.read_band(band);
  const bool has_negatives = std::ranges::any_of(values, is_truly_negative);
  for (double& value : values) {
    if (marks_missing(value, has_negatives)) value = NAN;
  }
  return values;
}

/// By cell: 1, 0 or NaN.
std::vector<double> outcomes_of(GridFile& grid, const TerrainOptions& options) {
  const std::vector<std::string> names = grid.band_names("band_");
  if (!options.outcome)
    return values_of(grid, grid.find_band(options.outcome_column, "outcome_column"));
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
  make_room(map, lay_out(grid));
  map.notes = grid.notes;
  map.has_outcomes = !options.success && (options.outcome || grid.bands.size() > 1);
  map.lacks_outcomes = fmt::format("it has no band of outcomes. {}", rates_advice);

  const std::size_t band =
      grid.bands.size() == 1 ? 0 : grid.find_band(options.class_column, "class_column");
  const std::vector<double> values = values_of(grid, band);
  const std::vector<double> outcomes =
      map.has_outcomes ? outcomes_of(grid, options) : std::vector<double>(values.size());
  std::map<double, std::uint16_t> labels;
  for (std::size_t cell = 0; cell < values.size(); ++cell) {
    if (std::isnan(values[cell] + outcomes[cell])) continue;
    if (outcomes[cell] != 0 && outcomes[cell] != 1)
      throw InputError(
          fmt::format("found the outcome {}, expected 1 or 0. `outcome` can make one from a number",
                      outcomes[cell]));
    const auto [entry, is_new] = labels.try_emplace(values[cell], labels.size());
    map.labels[map.layout.site_of(cell)] = checked_label(entry->second);
    map.outcomes[map.layout.site_of(cell)] = outcomes[cell] == 1;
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
    if (!first.next() || !first.try_number(0)) throw;
    return std::nullopt;
  }
}

void read_table(Table& table, const TerrainOptions& options, const Section& section,
                ClassMap& map) {
  const std::size_t x = at_key(section["x_column"], [&] { return table.column(options.x_column); });
  const std::size_t y = at_key(section["y_column"], [&] { return table.column(options.y_column); });
  const bool has_outcomes = options.outcome || table.find(options.outcome_column);
  map.has_outcomes = !options.success && has_outcomes;
  map.lacks_outcomes = fmt::format(
      "{}: no column is named {}. {}\n  {}", table.text().name(), shown(options.outcome_column),
      suggestion(options.outcome_column, table.headings()), rates_advice);
  SiteRows rows(table, options, section, map.has_outcomes);
  at_key(section["file"], [&] { read_rows(table, rows, x, y, map); });
  std::vector<std::size_t> others = options.layer_columns(options.file.value_or(""), table);
  others.insert(others.end(), {x, y});
  map.notes = rows.notes(others);
}

}  // namespace

ClassMap ClassMap::at(const SiteSources& sources) const {
  ClassMap part{{},
                classes,
                gather<std::uint16_t>(labels, sources, Terrain::unmapped),
                gather(outcomes, sources, false),
                has_outcomes,
                lacks_outcomes,
                {},
                {},
                notes};
  part.count();
  return part;
}

void ClassMap::count() {
  cells.assign(classes.size(), 0);
  successes.assign(classes.size(), 0);
  for (std::size_t site = 0; site < labels.size(); ++site) {
    if (labels[site] == Terrain::unmapped) continue;
    ++cells[labels[site]];
    successes[labels[site]] += outcomes[site] ? 1 : 0;
  }
}

ClassMap read_class_map(Decoded data, const TerrainOptions& options, const Section& section) {
  ClassMap map;
  const auto in_file = [&](const auto& work) { return at_key(section["file"], work); };
  const auto* text = std::get_if<DelimitedText>(&data);
  std::optional<Table> table =
      text != nullptr ? in_file([&] { return as_table(*text, options); }) : std::nullopt;
  if (!table) {
    in_file([&] { read_grid(*as_grid(std::move(data)), options, map); });
  } else if (table->find(options.class_column) || options.outcome || options.success ||
             options.layer_columns(options.file.value_or(""), *table).empty()) {
    read_table(*table, options, section, map);
  } else {
    return map;
  }
  map.count();
  if (std::accumulate(map.cells.begin(), map.cells.end(), std::size_t{0}) < 2) {
    section["file"].fail("a map needs at least two cells with a class");
  }
  return map;
}

}  // namespace sortie
