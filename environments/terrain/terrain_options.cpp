#include "environments/terrain/terrain_options.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "environments/class_lists.hpp"
#include "sim/config/errors.hpp"
#include "sim/expedition/terrain.hpp"

namespace sortie {

void refuse_any(const Section& table, std::initializer_list<const char*> keys, const char* why) {
  for (const char* key : keys) {
    if (!table[key].value().is_null()) table[key].fail(why);
  }
}

void TerrainOptions::Region::declare(Declarations& options) {
  Ranges::declare(options);
  options.add("success", success, "Each class's success rate there.").required().between(0, 1);
}

void TerrainOptions::declare(Declarations& options) {
  options.add("file", file,
              "Classes: a grid, or a table with one row per site. Without it, they are drawn for "
              "each trial.");
  options.add("x_column", x_column, "The file's column of x.");
  options.add("y_column", y_column, "The file's column of y.");
  declare_columns(options);
  FileOptions::declare(options);
  options.add("width", width, "Cells in a row of a generated map.")
      .between(1, most_map_cells)
      .in_units("cells");
  options.add("height", height, "Its rows.").between(1, most_map_cells).in_units("cells");
  options.add("patch_size", patch_size, "Cells across a typical patch of one class; else 8.")
      .between(1, 1e6)
      .in_units("cells");
  options.add("cover", cover, "Each class's share of the patches, as weights. Equal if not given.")
      .at_least(0);
  options
      .add("cell_size", cell_size,
           "A cell's width in metres. If not given, the file's own, or else its coordinates are "
           "metres.")
      .above(0)
      .in_units("m");
  options
      .add("cell_height", cell_height,
           "Its height in metres, if that is not in proportion, as with degrees.")
      .above(0)
      .in_units("m");
  options.add("classes", classes, "Names for the classes, in the order of `success`.");
  options.add("success", success, "Each class's chance that a sample succeeds.").between(0, 1);
  options.add("region", region,
              "Rectangles with other rates, each as [[environment.region]]. The last one counts.");
  options.add("classes_known", classes_known, "Rover policies may read the whole map of classes.");
  options.add("elevation", elevation_table,
              "A grid of heights, or a table with the keys of a layer. It is always known.");
  options.add("elevation_unit", elevation_unit, "Else the file's own, or metres.")
      .one_of({"m", "ft"});
  options.add("elevation_trend", elevation_trend,
              "The estimator follows the elevation, as it does the known layers.");
  options
      .add("layers", layer_tables, "Real values at each site, each as [environment.layers.NAME].")
      .fields = describe_options<LayerOptions>();
  options.add("position_unit", position_unit, "Of the coordinates, where the file does not say.")
      .one_of({"m", "km", "ft"});
  options.add("crop", crop, "The part to keep, in the map's coordinates, ends included.");
  options.add("bin", bin, "Averages blocks of this many by this many cells.").between(1, 16384);
  options
      .add("random_window", random_window,
           "[width, height] of a part drawn anew for each trial. The scenario's positions then "
           "count from its first cell.")
      .above(0);
}

std::vector<std::size_t> TerrainOptions::layer_columns(const std::string& from,
                                                       const Table& table) const {
  std::vector<std::size_t> columns;
  const auto add = [&](const LayerOptions& layer) {
    if (layer.file != from) return;
    if (const auto found = layer.find_column(table)) columns.push_back(*found);
  };
  if (elevation) add(*elevation);
  std::ranges::for_each(layers, add);
  return columns;
}

void TerrainOptions::read_layers(const Section& table) {
  const auto read = [&](const Section& at, const std::string& name) {
    LayerOptions layer;
    if (at.value().is<std::string>()) {
      layer.file = at.value().text();
    } else {
      layer = read_options<LayerOptions>(at);
    }
    layer.name = name;
    if (!layer.is_read() || layer.file || !file) return layer;
    for (const auto key : {&FileOptions::decimal, &FileOptions::encoding, &FileOptions::sheet,
                           &FileOptions::dataset}) {
      if (!(layer.*key)) layer.*key = this->*key;
    }
    if (layer.channel_axis.is_null()) layer.channel_axis = channel_axis;
    layer.file = file;
    return layer;
  };
  if (!elevation_table.is_null()) {
    elevation = read(table["elevation"], "elevation");
    if (elevation->is_read() && !elevation->file)
      table["elevation"].fail("give `file` or `length_scale`");
    refuse_any(table["elevation"], {"coarsens", "known", "unit"},
               "does not apply to the elevation");
  } else if (elevation_unit || elevation_trend) {
    table[elevation_unit ? "elevation_unit" : "elevation_trend"].fail("needs an `elevation`");
  }
  if (layer_tables.is_null()) return;
  if (!layer_tables.is<Value::Table>() || layer_tables.table().size() > 100) {
    table["layers"].expected("up to 100 tables such as [environment.layers.iron]");
  }
  for (const auto& [name, value] : layer_tables.table()) {
    const bool is_taken =
        is_among(" map outcome rocks delivered ", name) || name.starts_with("delivered_");
    if (is_taken || name.empty() ||
        std::ranges::any_of(name, [](unsigned char c) { return c < ' '; }))
      table["layers"][name].fail("a layer cannot have this name; give it another");
    layers.push_back(read(table["layers"][name], name));
  }
  std::vector<std::string> sources;
  for (const LayerOptions& layer : layers) {
    if (!layer.coarsens) sources.push_back(layer.name);
  }
  for (const LayerOptions& layer : layers) {
    if (!layer.coarsens || std::ranges::contains(sources, *layer.coarsens)) continue;
    table["layers"][layer.name]["coarsens"].fail(
        fmt::format("no layer from a file or `length_scale` is called `{}`. {}", *layer.coarsens,
                    suggestion(*layer.coarsens, sources)));
  }
}

TerrainOptions TerrainOptions::settled(const Section& table, const InputFiles& files) const {
  TerrainOptions copy = *this;
  const auto gives_sites = [&](const LayerOptions& layer) {
    return layer.file && std::filesystem::exists(files.locate(*layer.file));
  };
  const bool has_sites =
      file || (elevation && elevation->file) || std::ranges::any_of(layers, gives_sites);
  for (LayerOptions& layer : copy.layers) {
    if (!layer.is_read()) continue;
    layer.is_unknown = !files.needs_truth && !layer.known.value_or(false) &&
                       !std::ranges::contains(layers, layer.name, &LayerOptions::coarsens);
    if (layer.is_unknown && has_sites && !gives_sites(layer)) layer.file.reset();
    if (!layer.is_unknown && !layer.file)
      table["layers"][layer.name].fail("give `file`, `length_scale` or `coarsens`");
  }
  copy.check_sites(table);
  return copy;
}

void TerrainOptions::check_sites(const Section& table) const {
  if (file)
    refuse_any(table, {"patch_size", "cover"}, "is for a generated map, but `file` is given");
  if (position_unit && cell_size)
    table["cell_size"].fail("cannot be combined with `position_unit`");
  if (random_window && random_window->size() != 2)
    table["random_window"].expected("[width, height]");
  if (file || (elevation && elevation->file) ||
      std::ranges::any_of(layers,
                          [](const LayerOptions& layer) { return layer.file.has_value(); })) {
    return refuse_any(table, {"width", "height"}, "is for a generated map, but a `file` is given");
  }
  if (!width || !height) table.fail("give `file`, or `width` and `height` to generate a map");
  const std::size_t cells = static_cast<std::size_t>(*width) * *height;
  if (cells < 2 || cells > most_map_cells) {
    table["width"].fail(fmt::format("the map has {}, but must have from 2 to {}",
                                    counted(cells, "cell"), counted(most_map_cells, "cell")));
  }
}

void TerrainOptions::check(const Section& table) {
  read_layers(table);
  if (success && outcome) table["outcome"].fail("cannot be combined with `success`; keep one");
  if (!success && !region.empty()) table["region"].fail("needs `success`, for the rest of the map");
  if (file && !success)
    return refuse_any(table, {"classes"}, "gives the order of `success`, which is missing");
  if (!success && !classes) {
    return refuse_any(table, {"patch_size", "cover", "outcome"}, "needs `classes` or `success`");
  }

  const Section rates = table[success ? "success" : "classes"];
  if (rates.value().list().empty() || rates.value().list().size() > most_map_classes) {
    rates.expected((success ? "a success rate for each of 1 to " : "from 1 to ") +
                   counted(most_map_classes, "class", "classes"));
  }
  check_weights(table["cover"], rates);
  check_names(table["classes"], rates);
  for (std::size_t i = 0; i < region.size(); ++i) {
    check_length(table["region"].item(i)["success"], rates);
  }
}

}  // namespace sortie
