// The `terrain` environment. Classes, outcomes, the elevation and layers are each a file's, or are
// drawn for each trial.
#include "sim/expedition/terrain.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "environments/class_lists.hpp"
#include "environments/formats/at_key.hpp"
#include "environments/terrain/generated_layers.hpp"
#include "environments/terrain/map_cuts.hpp"
#include "environments/terrain/patches.hpp"
#include "environments/terrain/success_rates.hpp"

namespace sortie {
namespace {

class TerrainMap final : public TerrainEnvironment {
 public:
  using Options = TerrainOptions;

  TerrainMap(const Options& options, const Section& table, InputFiles& files)
      : options_(options.settled(table, files)) {
    LoadedMap loaded = load_map(options_, table, files);
    coordinate_system = loaded.coordinate_system;
    files_ = std::move(loaded.map);
    sites = files_.sites;
    if (options.random_window) {
      const Position size{options.random_window->front(), options.random_window->back()};
      at_key(table["random_window"], [&] { windows_.emplace(files_, size); });
      sites = Sites(windows_->grid());
    }
    for (const LayerOptions& layer : options.layers) {
      const bool is_known = layer.known.value_or(layer.coarsens.has_value());
      layers.push_back({layer.name, loaded.units[layers.size()],
                        is_known         ? MapLayer::known
                        : layer.coarsens ? MapLayer::unused
                                         : MapLayer::hidden});
    }
    has_elevation = options.elevation.has_value();
    elevation_trend = options.elevation_trend;
    set_classes(table, files.needs_truth);
    find_lines();
    find_variation();
    if (!loaded.source.empty()) note_files(loaded);
  }

  std::unique_ptr<Terrain> draw(Trial trial) const override;

  bool is_mapped(std::uint32_t site) const override {
    return !files_.classes || windows_ || files_.classes->labels[site] != Terrain::unmapped;
  }

  std::vector<std::string> describe() const override {
    std::vector<std::string> text = notes;
    if (notes.empty()) text.push_back("a new map for each trial: " + dimensions());
    for (const MapLayer& layer : layers) {
      text.push_back(fmt::format("the layer {} is {}", layer.name,
                                 std::array{"hidden", "known", "not used"}.at(layer.role)));
    }
    if (has_outcomes) describe_rates(text);
    return text;
  }

  std::int32_t patch_size() const { return options_.patch_size.value_or(8); }

  std::optional<WeightedChoice> cover;  ///< Where classes are generated.
  RateTable success;

 private:
  void set_classes(const Section& table, bool needs_truth) {
    is_recorded = files_.classes && files_.classes->has_outcomes;
    has_outcomes = is_recorded || options_.success;
    if (files_.classes) lacks_outcomes = files_.classes->lacks_outcomes;
    classes_known = options_.classes_known;
    if (files_.classes) {
      classes = files_.classes->classes;
    } else if (options_.success || options_.classes) {
      classes = options_.classes ? *options_.classes : numbered_classes(options_.success->size());
      cover.emplace(options_.cover.value_or(std::vector(classes.size(), 1.0)));
    } else {
      classes = {"ground"};
    }
    if (is_recorded) success = recorded_rates(*files_.classes);
    if (options_.success) success = read_rates(options_, table, *this);
    if (!has_outcomes && files_.classes && !needs_truth) {
      has_outcomes = true;
      success = {std::vector(classes.size(), 0.5)};
    }
    if (!windows_) truth_ = rates_in(files_);
  }

  std::shared_ptr<const MapRates> rates_in(const MapFiles& map) const {
    return std::make_shared<const MapRates>(weigh_rates(
        *this, is_recorded ? recorded_rates(*map.classes) : success, map.classes.get()));
  }

  void find_variation() {
    const bool moves = windows_ && windows_->places() > 1;
    const auto is_drawn = [](const LayerOptions& layer) { return layer.length_scale.has_value(); };
    varies.elevation = has_elevation && (moves || is_drawn(*options_.elevation));
    varies.classes = cover || (moves && files_.classes);
    varies.gaps = windows_ && windows_->has_gaps();
    varies.values = moves || options_.success || std::ranges::any_of(options_.layers, is_drawn);
  }

  std::string dimensions() const {
    const MapGrid& grid = files_.sites.grid;
    if (sites.is_scattered()) {
      return fmt::format("{} over {:.4g} × {:.4g} m; {}", counted(sites.size(), "scattered site"),
                         grid.x.cells * grid.x.metres, grid.y.cells * grid.y.metres,
                         sites.extent());
    }
    return fmt::format("{} × {} cells of {:.4g} × {:.4g} m; x {}, y {}", grid.x.cells, grid.y.cells,
                       grid.x.metres, grid.y.metres, grid.x.extent(), grid.y.extent());
  }

  void note_files(const LoadedMap& loaded) {
    notes = {fmt::format("{}: {}", loaded.source, dimensions())};
    if (files_.classes) {
      notes.back() += "; " + counted(classes.size(), "class", "classes");
      if (const std::size_t holes = std::ranges::count(files_.classes->labels, Terrain::unmapped);
          holes > 0) {
        notes.push_back(counted(holes, "cell is a hole", "cells are holes") +
                        (layers.empty() ? ", with no site" : ", with no class"));
      }
    }
    notes.append_range(loaded.notes);
    if (!windows_) return;
    notes.push_back(fmt::format("each trial draws a window of {} × {} cells from {}",
                                sites.grid.x.cells, sites.grid.y.cells,
                                counted(windows_->places(), "place")));
  }

  void describe_rates(std::vector<std::string>& text) const {
    constexpr std::size_t most_listed = 30;
    for (std::size_t k = 0; k < std::min(classes.size(), most_listed); ++k) {
      const std::size_t cells = files_.classes ? files_.classes->cells[k] : 1;
      if (cells == 0) continue;
      text.push_back(fmt::format("{}: {}success rate {:.3f}", classes[k],
                                 files_.classes ? counted(cells, "cell") + ", " : "",
                                 success[0][k]));
    }
    if (classes.size() > most_listed) {
      text.push_back(fmt::format("and {} more", classes.size() - most_listed));
    }
    if (!regions.empty()) text.push_back(counted(regions.size(), "region") + " with other rates");
    text.emplace_back(is_recorded ? "outcomes are the file's"
                                  : "outcomes are drawn for each trial");
  }

  void generate_layers(Trial trial, Terrain& terrain) const {
    const auto random = [&](const LayerOptions& layer) {
      return RandomStream(trial, Purpose("terrain/layers").of(layer.name));
    };
    if (has_elevation && !terrain.elevation) {
      LayerOptions heights = *options_.elevation;
      const double metres = options_.elevation_unit == "ft" ? 0.3048 : 1;
      heights.mean *= metres;
      heights.sd *= metres;
      terrain.elevation = random_layer(sites, heights, {trial, Purpose("terrain/elevation")});
    }
    for (auto [layer, values] : std::views::zip(options_.layers, terrain.layers)) {
      if (layer.length_scale) values = random_layer(sites, layer, random(layer));
      if (layer.is_unknown && !values)
        values = std::make_shared<const std::vector<double>>(sites.size());
    }
    for (auto [layer, values] : std::views::zip(options_.layers, terrain.layers)) {
      if (!layer.coarsens) continue;
      const auto source = std::ranges::find(layers, *layer.coarsens, &MapLayer::name);
      values = coarse_copy(sites, *terrain.layers[source - layers.begin()], layer, random(layer));
    }
  }

  Options options_;
  MapFiles files_;
  std::optional<MapWindows> windows_;
  std::shared_ptr<const MapRates> truth_;  ///< Null where each window has its own.
};

class TrialTerrain final : public Terrain {
 public:
  TrialTerrain(const TerrainMap& map, std::shared_ptr<const ClassMap> recorded, Trial trial)
      : map_(map), recorded_(std::move(recorded)), outcomes_(trial, Purpose("terrain/outcomes")) {
    if (map.cover) patches_.emplace(trial, map.sites.grid.x.cells, map.patch_size(), *map.cover);
  }

  std::uint32_t label(std::uint32_t site) const override {
    if (recorded_) return recorded_->labels[site];
    if (patches_ && site != last_site_) last_label_ = patches_->label(sites.cell(site));
    last_site_ = site;
    return last_label_;
  }

  bool outcome(std::uint32_t site) const override {
    if (map_.is_recorded) return recorded_->outcomes[site];
    const double rate = map_.success[map_.region_of(site)][label(site)];
    return happens(outcomes_[site], chance_threshold(rate));
  }

 private:
  const TerrainMap& map_;
  std::shared_ptr<const ClassMap> recorded_;
  std::optional<Patches> patches_;
  RandomField outcomes_;
  mutable std::uint32_t last_site_ = no_source;
  mutable std::uint32_t last_label_ = 0;
};

std::unique_ptr<Terrain> TerrainMap::draw(Trial trial) const {
  MapFiles map = windows_ ? windows_->draw(trial) : files_;
  auto terrain = std::make_unique<TrialTerrain>(*this, map.classes, trial);
  terrain->truth = windows_ ? rates_in(map) : truth_;
  if (windows_) terrain->origin = map.sites.position(0);
  terrain->sites = map.sites;
  terrain->elevation = map.elevation;
  terrain->layers = std::move(map.layers);
  generate_layers(trial, *terrain);
  return terrain;
}

const RegisterEnvironment<TerrainMap> registered(
    {"terrain",
     "A map for rovers to drive over, with classes, an elevation and layers, generated or from "
     "files."});

}  // namespace
}  // namespace sortie
