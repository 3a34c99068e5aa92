#include "environments/terrain/layer_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

LayerFile read_band(GridFile& grid, const LayerOptions& layer) {
  if (grid.cells() < 2) throw InputError("a layer needs at least two cells");
  if (layer.band.is_null() && !layer.column && grid.bands.size() > 1) {
    throw InputError(fmt::format("has {}. Set `band` to one's number, from 1, or its name: {}",
                                 counted(grid.bands.size(), "band"),
                                 listed(grid.band_names("band_"))));
  }
  const std::string wanted = layer.column.value_or(to_label(layer.band));
  const std::size_t band = wanted.empty() ? 0 : grid.find_band(wanted, "band");
  LayerFile file{lay_out(grid), {}, grid.bands[band].unit, grid.notes};
  const std::vector<double> stored = grid.read_band(band);
  std::vector<double> values(stored.size());
  for (std::size_t cell = 0; cell < stored.size(); ++cell)
    values[file.layout.site_of(cell)] = std::isfinite(stored[cell]) ? stored[cell] : NAN;
  file.values = std::make_shared<const std::vector<double>>(std::move(values));
  return file;
}

/// A table of positions and one more column needs no name for that.
std::size_t value_column(const Table& table, const LayerOptions& layer, std::size_t x,
                         std::size_t y) {
  const std::vector<std::string> others = table.headings_besides(std::array{x, y});
  if (const auto found = layer.find_column(table)) return *found;
  if (layer.column || others.size() != 1) return table.column(layer.column.value_or(layer.name));
  return std::ranges::find(table.headings(), others.front()) - table.headings().begin();
}

LayerFile read_column(Table& table, const LayerOptions& layer, const TerrainOptions& map) {
  if (!layer.band.is_null()) throw InputError("is a table, so give `column` in place of `band`");
  const std::size_t x = table.column(layer.x_column.value_or(map.x_column));
  const std::size_t y = table.column(layer.y_column.value_or(map.y_column));
  const std::size_t column = layer.is_unknown ? x : value_column(table, layer, x, y);
  std::vector<Position> positions;
  std::vector<double> read;
  std::size_t unplaced = 0;
  while (table.next()) {
    if (table.is_total() || std::isnan(table.number(x) + table.number(y))) {
      ++unplaced;
      continue;
    }
    positions.push_back({table.number(x), table.number(y)});
    read.push_back(table.number(column));
  }
  if (positions.size() < 2) throw InputError("a layer needs at least two rows with a position");

  LayerFile file{lay_out(positions, table.headings()[x]),
                 {},
                 layer.is_unknown ? "" : split_heading(table.headings()[column]).second,
                 {}};
  std::vector<double> values(file.layout.sites.size());
  std::vector<std::uint32_t> rows(values.size());
  std::size_t repeats = 0;
  for (std::size_t row = 0; row < read.size(); ++row) {
    if (std::isnan(read[row])) continue;
    const std::uint32_t site = file.layout.sites.nearest(positions[row]);
    values[site] += read[row];
    repeats += rows[site]++ > 0 ? 1 : 0;
  }
  for (std::size_t site = 0; site < values.size(); ++site)
    values[site] = rows[site] > 0 ? values[site] / rows[site] : NAN;
  file.values = std::make_shared<const std::vector<double>>(std::move(values));

  if (unplaced > 0)
    file.notes.push_back(fmt::format("left out {}: no position", counted(unplaced, "row")));
  if (repeats > 0)
    file.notes.push_back(
        fmt::format("averaged {} with another at the same position", counted(repeats, "row")));
  std::vector<std::size_t> used = map.layer_columns(*layer.file, table);
  used.insert(used.end(), {x, y, column});
  const std::vector<std::string> unused = table.headings_besides(used);
  const bool is_listed_with_classes = layer.file == map.file && table.find(map.class_column);
  if (!unused.empty() && !is_listed_with_classes)
    file.notes.push_back("columns not used: " + listed(unused, "and"));
  return file;
}

/// Nothing if it is a matrix: no row names x, or names as many columns as the numbers below have.
std::optional<Table> as_layer_table(const DelimitedText& text, const LayerOptions& layer,
                                    const TerrainOptions& map) {
  const std::string x = layer.x_column.value_or(map.x_column);
  try {
    Table table(text,
                {x, layer.y_column.value_or(map.y_column), layer.column.value_or(layer.name)});
    DelimitedText below = table.text();
    const auto is_number = [](const std::string& each) { return read_number(each).is_number(); };
    const bool is_wordy =
        2 * std::ranges::count_if(table.headings(), is_number) < std::ssize(table.headings());
    const bool names_all = is_wordy && !table.headings().front().empty() && below.next() &&
                           below.cells().size() <= table.headings().size();
    if (layer.column || table.find(x) || names_all) return table;
  } catch (const InputError&) {
    DelimitedText first = text;
    if (layer.column || !first.next()) throw;
  }
  return std::nullopt;
}

}  // namespace

LayerFile read_layer(Decoded data, const LayerOptions& layer, const TerrainOptions& map) {
  if (const auto* text = std::get_if<DelimitedText>(&data)) {
    if (std::optional<Table> table = as_layer_table(*text, layer, map))
      return read_column(*table, layer, map);
  }
  return read_band(*as_grid(std::move(data)), layer);
}

}  // namespace sortie
