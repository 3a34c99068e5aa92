#include "environments/terrain/map_files.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "environments/formats/at_key.hpp"
#include "environments/terrain/layer_file.hpp"
#include "environments/terrain/map_cuts.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

SiteValues gathered(const SiteValues& values, const SiteSources& sources) {
  if (!values) return nullptr;
  return std::make_shared<const std::vector<double>>(gather<double>(*values, sources, NAN));
}

double metres_in(std::string_view unit) {
  if (unit == "km") return 1000;
  return is_among(" ft foot feet ", folded(unit)) ? 0.3048 : 1;
}

/// The least and the greatest; NaN if there is none.
std::pair<double, double> range_of(const std::vector<double>& values) {
  std::pair<double, double> range{NAN, NAN};
  for (const double value : values) {
    if (std::isnan(value)) continue;
    if (!(range.first <= value)) range.first = value;
    if (!(range.second >= value)) range.second = value;
  }
  return range;
}

class MapLoader {
 public:
  MapLoader(const TerrainOptions& options, const Section& table, InputFiles& files)
      : options_(options), table_(table), files_(files) {}

  LoadedMap load() && {
    MapFiles& map = loaded_.map;
    if (options_.elevation && options_.elevation->file) load_elevation();
    if (options_.file) load_classes();
    for (const LayerOptions& layer : options_.layers) {
      std::string& unit = loaded_.units.emplace_back();
      map.layers.push_back(layer.file ? load_layer(layer, table_["layers"][layer.name], unit)
                                      : nullptr);
      unit = layer.unit.value_or(unit);
    }
    map.sites = layout_ ? layout_->sites : Sites(MapGrid{{*options_.width}, {*options_.height}});
    set_scale(map.sites);
    if (options_.crop) {
      map = at_key(table_["crop"],
                   [&] { return crop(map, {options_.crop->low(), options_.crop->high()}); });
    }
    if (options_.bin > 1) map = at_key(table_["bin"], [&] { return bin(map, options_.bin); });
    check_values();
    return std::move(loaded_);
  }

 private:
  /// The scenario's keys that shape how a file is read.
  std::string reading() const {
    Value keys = table_.value();
    for (const char* later : {"cell_size", "cell_height", "classes", "success", "region", "crop",
                              "bin", "random_window", "classes_known", "layers", "elevation"})
      keys.erase(later);
    std::string text = to_json(keys);
    for (const LayerOptions& layer : options_.layers) {
      if (layer.file)
        text += to_json(Value::List{layer.name, *layer.file, layer.column.value_or("")});
    }
    return text;
  }

  /// The first file gives the sites, and needs no sources.
  std::optional<SiteSources> place(const SiteLayout& layout, const std::string& file,
                                   const Section& key) {
    if (loaded_.coordinate_system.empty()) loaded_.coordinate_system = layout.coordinate_system;
    if (layout_) return at_key(key, [&] { return match_sites(layout, *layout_); });
    layout_ = layout;
    loaded_.source = file;
    if (layout.seems_in_degrees && !options_.cell_size && !options_.position_unit) {
      key.fail(fmt::format(
          "its {} are {:.3g} apart, so its coordinates seem to be degrees. Set `cell_size` and "
          "`cell_height` to {} in metres",
          layout.sites.is_scattered() ? "sites" : "cells", layout.sites.grid.x.step,
          layout.sites.is_scattered() ? "a unit of x and of y" : "a cell's width and height"));
    }
    return std::nullopt;
  }

  void load_classes() {
    const auto classes = files_.load_once<ClassMap>(
        fmt::format("map {} {} {}", reading(), options_.success.has_value(),
                    options_.layers.empty()),
        [&] {
          const DataFile file{files_.locate(*options_.file), options_, files_, true};
          return read_class_map(at_key(table_["file"], [&] { return file.decode(); }), options_,
                                table_);
        });
    if (classes->classes.empty()) return;
    const auto sources = place(classes->layout, *options_.file, table_["file"]);
    loaded_.map.classes =
        sources ? std::make_shared<const ClassMap>(classes->at(*sources)) : classes;
    loaded_.notes.append_range(classes->notes);
  }

  SiteValues load_layer(const LayerOptions& layer, const Section& at, std::string& unit) {
    Value keys = at.value();
    if (keys.is<Value::Table>()) keys.erase("known");
    const auto file = files_.load_once<LayerFile>(
        fmt::format("layer {} {} {}", layer.name, to_json(keys), reading()), [&] {
          const DataFile data{files_.locate(*layer.file), layer, files_, true};
          return at_key(at, [&] { return read_layer(data.decode(), layer, options_); });
        });
    unit = file->unit;
    for (const std::string& note : file->notes) {
      const std::string line = fmt::format("{}: {}", *layer.file, note);
      if (!std::ranges::contains(loaded_.notes, line)) loaded_.notes.push_back(line);
    }
    const auto sources = place(file->layout, *layer.file, at);
    return sources ? gathered(file->values, *sources) : file->values;
  }

  void load_elevation() {
    std::string unit;
    SiteValues& elevation = loaded_.map.elevation;
    elevation = load_layer(*options_.elevation, table_["elevation"], unit);
    const double metres = metres_in(options_.elevation_unit.value_or(unit));
    if (metres == 1) return;
    std::vector<double> scaled = *elevation;
    for (double& height : scaled) height *= metres;
    elevation = std::make_shared<const std::vector<double>>(std::move(scaled));
  }

  void set_scale(Sites& sites) const {
    MapGrid::Axis& x = sites.grid.x;
    MapGrid::Axis& y = sites.grid.y;
    if (options_.position_unit) {
      x.metres = x.step * metres_in(*options_.position_unit);
      y.metres = y.step * metres_in(*options_.position_unit);
    }
    if (options_.cell_size) {
      const double width = *options_.cell_size * (sites.is_scattered() ? x.step : 1);
      y.metres = width * (y.metres / x.metres);
      x.metres = width;
    }
    if (options_.cell_height)
      y.metres = *options_.cell_height * (sites.is_scattered() ? y.step : 1);
  }

  void check_values() {
    const MapFiles& map = loaded_.map;
    if (options_.elevation && map.sites.is_scattered())
      table_["elevation"].fail("needs a grid, but the map's sites are scattered");
    if (map.elevation) note_values(*options_.elevation, *map.elevation, "m", table_["elevation"]);
    for (std::size_t i = 0; i < map.layers.size(); ++i) {
      const LayerOptions& layer = options_.layers[i];
      if (!map.layers[i] || layer.is_unknown) continue;
      const Section at = table_["layers"][layer.name];
      const auto [low, high] = note_values(layer, *map.layers[i], loaded_.units[i], at);
      if (low == high && !layer.known.value_or(false))
        at.fail(fmt::format("is {} at every site, so there is nothing to map", low));
    }
    if (map.classes && std::ranges::max(map.classes->cells) == 0)
      table_["file"].fail("has no class at any of the map's sites");
  }

  std::pair<double, double> note_values(const LayerOptions& layer,
                                        const std::vector<double>& values, const std::string& unit,
                                        const Section& at) {
    const auto [low, high] = range_of(values);
    if (std::isnan(low))
      at.fail("has no value at any of the map's sites, which have " + loaded_.map.sites.extent());
    const std::size_t gaps = std::ranges::count_if(values, [](double v) { return std::isnan(v); });
    loaded_.notes.push_back(fmt::format("{}, from {}: {:.6g} to {:.6g}{}{}", layer.name,
                                        *layer.file, low, high, unit.empty() ? "" : " " + unit,
                                        gaps == 0 ? "" : "; no value at " + counted(gaps, "site")));
    return {low, high};
  }

  const TerrainOptions& options_;
  const Section& table_;
  InputFiles& files_;
  std::optional<SiteLayout> layout_;
  LoadedMap loaded_;
};

}  // namespace

MapFiles MapFiles::at(Sites part, const SiteSources& sources) const {
  MapFiles selected{std::move(part),
                    classes ? std::make_shared<const ClassMap>(classes->at(sources)) : nullptr,
                    gathered(elevation, sources),
                    {}};
  for (const SiteValues& layer : layers) selected.layers.push_back(gathered(layer, sources));
  return selected;
}

bool MapFiles::is_complete(std::uint32_t site) const {
  const auto has_value = [&](const SiteValues& values) {
    return !values || !std::isnan((*values)[site]);
  };
  return (!classes || classes->labels[site] != Terrain::unmapped) && has_value(elevation) &&
         std::ranges::all_of(layers, has_value);
}

LoadedMap load_map(const TerrainOptions& options, const Section& table, InputFiles& files) {
  return MapLoader(options, table, files).load();
}

}  // namespace sortie
