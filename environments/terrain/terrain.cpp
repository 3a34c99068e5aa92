// The `terrain` environment: a map of classes, generated in patches or read from a file. Outcomes
// are the file's, or are drawn for each trial from success rates that may differ by region.
#include "sim/expedition/terrain.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "environments/class_lists.hpp"
#include "environments/formats/at_key.hpp"
#include "environments/terrain/class_map.hpp"
#include "environments/terrain/patches.hpp"
#include "environments/terrain/terrain_options.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

/// The first and last cells along an axis whose centres lie in a range.
std::pair<std::int32_t, std::int32_t> cells_within(const MapGrid::Axis& axis,
                                                   const std::optional<std::vector<double>>& range,
                                                   const Section& at) {
  if (!range) return {0, axis.cells - 1};
  constexpr double slack = 1e-6;  // A bound on a cell's centre takes that cell in.
  const double first = std::max(0.0, std::ceil((range->front() - axis.origin) / axis.step - slack));
  const double last =
      std::min(axis.cells - 1.0, std::floor((range->back() - axis.origin) / axis.step + slack));
  if (first > last) at.expected("a range that holds some of the map's cells, " + axis.extent());
  return {static_cast<std::int32_t>(first), static_cast<std::int32_t>(last)};
}

class TerrainMap final : public TerrainEnvironment {
 public:
  using Options = TerrainOptions;

  TerrainMap(const Options& options, const Section& table, InputFiles& files) : options_(options) {
    if (options.file) {
      load(table, files);
    } else {
      classes = options.classes.value_or(numbered_classes(options.success->size()));
      grid.x.cells = *options.width;
      grid.y.cells = *options.height;
      cover.emplace(options.cover.value_or(std::vector(classes.size(), 1.0)));
    }
    if (options.cell_size) {
      grid.y.metres = *options.cell_size * (grid.y.metres / grid.x.metres);
      grid.x.metres = *options.cell_size;
    }
    grid.y.metres = options.cell_height.value_or(grid.y.metres);
    find_lines();
    read_rates(table);
    weigh_regions();
    if (recorded) note_file();
  }

  std::unique_ptr<Terrain> draw(Trial trial) const override;

  bool is_mapped(MapCell cell) const override {
    return !recorded || recorded->labels[grid.index(cell)] != Terrain::unmapped;
  }

  std::vector<std::string> describe() const override {
    constexpr std::size_t most_listed = 30;
    std::vector<std::string> text = notes;
    if (!recorded) text.push_back("a new map for each trial: " + dimensions());
    for (std::size_t k = 0; k < std::min(classes.size(), most_listed); ++k) {
      text.push_back(fmt::format("{}: {}success rate {:.3f}", classes[k],
                                 recorded ? counted(recorded->cells[k], "cell") + ", " : "",
                                 success[0][k]));
    }
    if (classes.size() > most_listed) {
      text.push_back(fmt::format("and {} more", classes.size() - most_listed));
    }
    if (!regions.empty()) text.push_back(counted(regions.size(), "region") + " with other rates");
    text.emplace_back(is_recorded ? "outcomes are the file's"
                                  : "outcomes are drawn for each trial");
    return text;
  }

  std::int32_t patch_size() const { return options_.patch_size.value_or(8); }

  std::shared_ptr<const ClassMap> recorded;  ///< Null for a generated map,
  std::optional<WeightedChoice> cover;       ///< which has this instead.
  std::vector<std::vector<double>> success;  ///< By `region_of`, and then by class.

 private:
  std::string dimensions() const {
    return fmt::format("{} × {} cells of {:.4g} × {:.4g} m; x {}, y {}", grid.x.cells, grid.y.cells,
                       grid.x.metres, grid.y.metres, grid.x.extent(), grid.y.extent());
  }

  void note_file() {
    notes = {fmt::format("{}: {}; {}", options_.file.value_or(""), dimensions(),
                         counted(classes.size(), "class", "classes"))};
    if (const std::size_t holes = std::ranges::count(recorded->labels, Terrain::unmapped);
        holes > 0) {
      notes.push_back(counted(holes, "cell is a hole", "cells are holes") + ", with no site");
    }
    notes.insert(notes.end(), recorded->notes.begin(), recorded->notes.end());
  }

  /// By `region_of`, and then by class. Any class may lie anywhere on a generated map, so there
  /// each is given every cell. Without regions the numbers do not matter, and are 1.
  std::vector<double> count_cells() const {
    std::vector<double> cells((regions.size() + 1) * classes.size(), regions.empty() ? 1 : 0);
    if (regions.empty()) return cells;
    std::vector<std::size_t> row_regions(grid.x.cells);
    for (std::int32_t row = 0; row < grid.y.cells; ++row) {
      std::ranges::fill(row_regions, 0);
      for (std::size_t i = 0; i < regions.size(); ++i) {
        const auto [first, last] = regions[i];
        if (row < first.row || row > last.row) continue;
        std::fill(&row_regions[first.column], &row_regions[last.column] + 1, i + 1);
      }
      for (std::int32_t column = 0; column < grid.x.cells; ++column) {
        const std::uint32_t label = recorded ? recorded->labels[grid.index({column, row})] : 0;
        if (label != Terrain::unmapped) cells[row_regions[column] * classes.size() + label] += 1;
      }
    }
    for (auto region = cells.begin(); !recorded && region != cells.end();
         region += classes.size()) {
      std::fill_n(region, classes.size(), double{*region});
    }
    return cells;
  }

  void weigh_regions() {
    const std::vector<double> cells = count_cells();
    const double all = std::accumulate(cells.begin(), cells.end(), 0.0);
    for (std::size_t region = 0; region < success.size(); ++region) {
      const auto own = std::span(cells).subspan(region * classes.size(), classes.size());
      const double share = std::accumulate(own.begin(), own.end(), 0.0) / all;
      for (std::size_t k = 0; k < own.size(); ++k) {
        truth.places.push_back(truth.rates.size());
        if (own[k] == 0) continue;
        truth.rates.push_back(success[region][k]);
        truth.shares.push_back(share);
      }
    }
  }

  void load(const Section& section, InputFiles& files) {
    is_recorded = !options_.success;
    Value reading = section.value();
    for (const char* later : {"cell_size", "cell_height", "classes", "success", "region"})
      reading.erase(later);
    recorded =
        files.load_once<ClassMap>(fmt::format("map {} {}", to_json(reading), is_recorded), [&] {
          const DataFile file{files.locate(*options_.file), options_, files, true};
          return read_class_map(at_key(section["file"], [&] { return file.decode(); }), options_,
                                section);
        });
    classes = recorded->classes;
    grid = recorded->grid;
    if (!recorded->seems_in_degrees || options_.cell_size) return;
    section["file"].fail(fmt::format(
        "its cells are {:.3g} apart, so its coordinates seem to be degrees. Set `cell_size` and "
        "`cell_height` to a cell's width and height in metres",
        grid.x.step));
  }

  void find_lines() {
    for (std::int32_t row = 0; row < grid.y.cells; ++row) {
      Line line{{0, row}, {grid.x.cells - 1, row}};
      while (line.first.column <= line.last.column && !is_mapped(line.first)) ++line.first.column;
      if (line.first.column > line.last.column) continue;
      while (!is_mapped(line.last)) --line.last.column;
      lines.push_back(line);
    }
  }

  void read_rates(const Section& table) {
    if (is_recorded) {
      std::vector<double>& rates = success.emplace_back();
      for (std::size_t k = 0; k < classes.size(); ++k) {
        rates.push_back(1.0 * recorded->successes[k] / recorded->cells[k]);
      }
      return;
    }
    const std::vector<std::size_t> places = places_in_lists(table);
    const auto by_label = [&](const std::vector<double>& rates) {
      std::vector<double> ordered(places.size());
      for (std::size_t k = 0; k < places.size(); ++k) ordered[k] = rates[places[k]];
      return ordered;
    };
    success.push_back(by_label(*options_.success));
    for (std::size_t i = 0; i < options_.region.size(); ++i) {
      const Options::Region& region = options_.region[i];
      const Section at = table["region"].item(i);
      const auto [left, right] = cells_within(grid.x, region.x, at["x"]);
      const auto [bottom, top] = cells_within(grid.y, region.y, at["y"]);
      regions.push_back({{left, bottom}, {right, top}});
      success.push_back(by_label(region.success));
    }
  }

  /// Where each class stands in the scenario's lists. The order of a file's rows must not matter.
  std::vector<std::size_t> places_in_lists(const Section& table) const {
    const std::size_t absent = options_.success->size();
    std::vector<std::size_t> places(classes.size(), absent);
    const std::vector<std::string> names = options_.classes.value_or(classes);
    for (std::size_t i = 0; (options_.classes || !recorded) && i < names.size(); ++i) {
      std::size_t& place = places[find_class(table["classes"], names[i], classes)];
      if (place != absent) table["classes"].expected("a different name for each class");
      place = i;
    }
    if (!std::ranges::contains(places, absent)) return places;
    table["classes"].fail("must name each of the map's classes, in the order of `success`: " +
                          listed(classes, "and"));
  }

  Options options_;
};

class TrialTerrain final : public Terrain {
 public:
  TrialTerrain(const TerrainMap& map, Trial trial)
      : map_(map), outcomes_(trial, Purpose("terrain/outcomes")) {
    if (map.cover) patches_.emplace(trial, map.grid.x.cells, map.patch_size(), *map.cover);
  }

  std::uint32_t label(MapCell cell) const override {
    return patches_ ? patches_->label(cell) : map_.recorded->labels[map_.grid.index(cell)];
  }

  bool outcome(MapCell cell) const override {
    const std::uint32_t index = map_.grid.index(cell);
    if (map_.is_recorded) return map_.recorded->outcomes[index];
    const double rate = map_.success[map_.region_of(cell)][label(cell)];
    return happens(outcomes_[index], chance_threshold(rate));
  }

 private:
  const TerrainMap& map_;
  std::optional<Patches> patches_;
  RandomField outcomes_;
};

std::unique_ptr<Terrain> TerrainMap::draw(Trial trial) const {
  return std::make_unique<TrialTerrain>(*this, trial);
}

const RegisterEnvironment<TerrainMap> registered(
    {"terrain", "A map of classes for rovers to drive over, generated in patches or from a file."});

}  // namespace
}  // namespace sortie
