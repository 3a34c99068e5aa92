#include "environments/terrain/success_rates.hpp"

#include <algorithm>
#include <numeric>

#include "environments/class_lists.hpp"

namespace sortie {
namespace {

/// Where each class stands in the scenario's lists. The order of a file's rows must not matter.
std::vector<std::size_t> places_in_lists(const TerrainOptions& options, const Section& table,
                                         const std::vector<std::string>& classes) {
  const std::size_t absent = options.success->size();
  std::vector<std::size_t> places(classes.size(), absent);
  const std::vector<std::string> names = options.classes.value_or(classes);
  for (std::size_t i = 0; (options.classes || !options.file) && i < names.size(); ++i) {
    std::size_t& place = places[find_class(table["classes"], names[i], classes)];
    if (place != absent) table["classes"].expected("a different name for each class");
    place = i;
  }
  if (!std::ranges::contains(places, absent)) return places;
  table["classes"].fail("must name each of the map's classes, in the order of `success`: " +
                        listed(classes, "and"));
}

std::pair<std::int32_t, std::int32_t> cells_within(const MapGrid::Axis& axis, double low,
                                                   double high, const Section& at) {
  const auto [first, last] = axis.within(low, high);
  if (first > last) at.expected("a range that holds some of the map's cells, " + axis.extent());
  return {first, last};
}

/// By `region_of`, and then by class. Any class may lie anywhere on a generated map, so there each
/// is given every cell.
std::vector<double> count_cells(const TerrainEnvironment& map, const ClassMap* recorded) {
  const std::size_t classes = map.classes.size();
  if (map.regions.empty()) {
    return recorded != nullptr ? std::vector<double>(std::from_range, recorded->cells)
                               : std::vector(classes, 1.0);
  }
  const MapGrid& grid = map.sites.grid;
  std::vector<double> cells((map.regions.size() + 1) * classes);
  std::vector<std::size_t> row_regions(grid.x.cells);
  for (std::int32_t row = 0; row < grid.y.cells; ++row) {
    std::ranges::fill(row_regions, 0);
    for (std::size_t i = 0; i < map.regions.size(); ++i) {
      const auto [first, last] = map.regions[i];
      if (row < first.row || row > last.row) continue;
      std::fill(&row_regions[first.column], &row_regions[last.column] + 1, i + 1);
    }
    for (std::int32_t column = 0; column < grid.x.cells; ++column) {
      const std::uint32_t label =
          recorded != nullptr ? recorded->labels[grid.index({column, row})] : 0;
      if (label != Terrain::unmapped) cells[row_regions[column] * classes + label] += 1;
    }
  }
  for (auto region = cells.begin(); recorded == nullptr && region != cells.end(); region += classes)
    std::fill_n(region, classes, double{*region});
  return cells;
}

}  // namespace

RateTable read_rates(const TerrainOptions& options, const Section& table, TerrainEnvironment& map) {
  const std::vector<std::size_t> places = places_in_lists(options, table, map.classes);
  const auto by_label = [&](const std::vector<double>& rates) {
    std::vector<double> ordered(places.size());
    for (std::size_t k = 0; k < places.size(); ++k) ordered[k] = rates[places[k]];
    return ordered;
  };
  RateTable success{by_label(*options.success)};
  for (std::size_t i = 0; i < options.region.size(); ++i) {
    const TerrainOptions::Region& region = options.region[i];
    const Section at = table["region"].item(i);
    if (map.sites.is_scattered()) at.fail("needs a grid, but the map's sites are scattered");
    const MapGrid& grid = map.sites.grid;
    const auto [left, right] = cells_within(grid.x, region.low().x, region.high().x, at["x"]);
    const auto [bottom, top] = cells_within(grid.y, region.low().y, region.high().y, at["y"]);
    map.regions.push_back({{left, bottom}, {right, top}});
    success.push_back(by_label(region.success));
  }
  return success;
}

RateTable recorded_rates(const ClassMap& recorded) {
  RateTable success(1);
  for (std::size_t k = 0; k < recorded.classes.size(); ++k)
    success[0].push_back(1.0 * recorded.successes[k] / recorded.cells[k]);
  return success;
}

MapRates weigh_rates(const TerrainEnvironment& map, const RateTable& success,
                     const ClassMap* recorded) {
  MapRates truth;
  const std::vector<double> cells = count_cells(map, recorded);
  const double all = std::accumulate(cells.begin(), cells.end(), 0.0);
  for (std::size_t region = 0; region < success.size(); ++region) {
    const auto own = std::span(cells).subspan(region * map.classes.size(), map.classes.size());
    const double share = std::accumulate(own.begin(), own.end(), 0.0) / all;
    for (std::size_t k = 0; k < own.size(); ++k) {
      truth.places.push_back(truth.rates.size());
      if (own[k] == 0) continue;
      truth.rates.push_back(success[region][k]);
      truth.shares.push_back(share);
    }
  }
  return truth;
}

}  // namespace sortie
