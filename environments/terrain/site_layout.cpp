#include "environments/terrain/site_layout.hpp"

#include <algorithm>
#include <numbers>

#include <fmt/format.h>

#include "environments/formats/cell_text.hpp"
#include "sim/config/errors.hpp"
#include "sim/numerics/lattice.hpp"

namespace sortie {
namespace {

void check_cells(std::size_t cells) {
  if (cells <= most_map_cells) return;
  throw InputError(fmt::format("the map spans {}; the limit is {}", counted(cells, "cell"),
                               counted(most_map_cells, "cell")));
}

/// Also says whether the file's runs the other way.
std::pair<MapGrid::Axis, bool> axis_of(const std::vector<double>& places, std::size_t cells) {
  if (places.size() < 2)
    return {{static_cast<std::int32_t>(cells), places.empty() ? 0 : places[0]}, false};
  const double step = (places.back() - places.front()) / static_cast<double>(cells - 1);
  if (!is_evenly_spaced(places)) throw InputError("its coordinates are not evenly spaced");
  return {{static_cast<std::int32_t>(cells), std::min(places.front(), places.back()),
           std::abs(step), std::abs(step)},
          step < 0};
}

bool is_as_fine_as_degrees(const MapGrid& grid) {
  return grid.x.metres < 0.02 && grid.x.metres == grid.x.step && std::abs(grid.x.origin) <= 360 &&
         std::abs(grid.y.origin) <= 90;
}

Sites sites_at(std::span<const Position> positions) {
  if (const std::optional<Lattice> lattice = Lattice::fit(positions)) {
    const auto axis = [](const Lattice::Axis& own, const Lattice::Axis& other) {
      const double step = own.nodes > 1 ? own.step : other.step;
      return MapGrid::Axis{static_cast<std::int32_t>(own.nodes), own.origin, step, step};
    };
    check_cells(lattice->x.nodes * lattice->y.nodes);
    return Sites(MapGrid{axis(lattice->x, lattice->y), axis(lattice->y, lattice->x)});
  }
  check_cells(positions.size());
  std::vector sorted(std::from_range, positions);
  std::ranges::sort(sorted, {}, [](Position at) { return std::pair(at.y, at.x); });
  sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
  if (!std::isnormal(squared_distance(sorted.front(), sorted.back())) ||
      std::ranges::any_of(sorted,
                          [](Position at) { return std::abs(at.x) + std::abs(at.y) > 1e15; }))
    throw InputError("its positions are too far apart, or too close together, to make a map");
  return Sites(std::move(sorted));
}

SiteSources match_images(const SiteLayout& from, const SiteLayout& onto) {
  const MapGrid& own = from.sites.grid;
  const MapGrid& other = onto.sites.grid;
  if (onto.sites.is_scattered() || own.x.cells != other.x.cells || own.y.cells != other.y.cells) {
    throw InputError(fmt::format(
        "has {} × {} cells, and the map has {}. One of the two has no coordinates, so they cannot "
        "be lined up",
        own.x.cells, own.y.cells,
        onto.sites.is_scattered() ? "scattered sites"
                                  : fmt::format("{} × {}", other.x.cells, other.y.cells)));
  }
  SiteSources sources(own.cells());
  for (std::size_t cell = 0; cell < sources.size(); ++cell)
    sources[onto.site_of(cell)] = from.site_of(cell);
  return sources;
}

SiteSources match_positions(const Sites& from, const Sites& onto) {
  SiteSources sources(onto.size(), no_source);
  for (std::uint32_t site = 0; !from.is_scattered() && site < onto.size(); ++site) {
    if (from.holds(onto.position(site))) sources[site] = from.nearest(onto.position(site));
  }
  for (std::uint32_t source = 0; from.is_scattered() && source < from.size(); ++source) {
    if (!onto.holds(from.position(source))) continue;
    const std::uint32_t site = onto.nearest(from.position(source));
    const auto gap = [&](std::uint32_t i) {
      return distance(from.position(i), onto.position(site));
    };
    if (onto.is_scattered() && gap(source) > 1e-3 * onto.grid.x.step) continue;
    if (sources[site] == no_source || gap(source) < gap(sources[site])) sources[site] = source;
  }
  return sources;
}

}  // namespace

std::uint32_t SiteLayout::site_of(std::size_t stored) const {
  const MapGrid& grid = sites.grid;
  const MapCell cell = sites.cell(stored);
  return grid.index({is_leftward ? grid.x.cells - 1 - cell.column : cell.column,
                     is_downward ? grid.y.cells - 1 - cell.row : cell.row});
}

SiteLayout lay_out(const GridFile& file) {
  check_cells(file.cells());
  if (file.shear.x != 0 || file.shear.y != 0)
    throw InputError("its grid is turned against north. Straighten it with gdalwarp");
  const auto [x, is_leftward] = axis_of(file.xs, file.width);
  const auto [y, is_downward] = axis_of(file.ys, file.height);
  MapGrid grid{x, y, file.xs.empty()};
  const bool is_in_degrees = file.position_unit == "deg";
  if (file.metres_per_unit > 0) {
    const double latitude = is_in_degrees ? y.place(0) + y.step * (y.cells - 1) / 2 : 0;
    grid.x.metres *= file.metres_per_unit * std::cos(latitude * std::numbers::pi / 180);
    grid.y.metres *= file.metres_per_unit;
  }
  return {Sites(grid), is_leftward, is_downward,
          (is_in_degrees && file.metres_per_unit == 0) || is_as_fine_as_degrees(grid),
          file.coordinate_system};
}

SiteLayout lay_out(std::span<const Position> positions, std::string_view x_heading) {
  SiteLayout layout{sites_at(positions)};
  layout.seems_in_degrees =
      folded(x_heading).starts_with("lon") || is_as_fine_as_degrees(layout.sites.grid);
  return layout;
}

SiteSources match_sites(const SiteLayout& from, const SiteLayout& onto) {
  const MapGrid& own = from.sites.grid;
  const MapGrid& other = onto.sites.grid;
  const bool is_alike = own.x.cells == other.x.cells && own.y.cells == other.y.cells &&
                        !from.sites.is_scattered() && !onto.sites.is_scattered();
  const bool lacks_coordinates = own.is_image || (other.is_image && is_alike);
  SiteSources sources =
      lacks_coordinates ? match_images(from, onto) : match_positions(from.sites, onto.sites);
  if (std::ranges::count(sources, no_source) < std::ssize(sources)) return sources;
  throw InputError(fmt::format("does not overlap the map. It has {}, and the map has {}",
                               from.sites.extent(), onto.sites.extent()));
}

}  // namespace sortie
