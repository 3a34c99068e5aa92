#include "environments/terrain/map_cuts.hpp"

#include <algorithm>

#include "sim/config/errors.hpp"

namespace sortie {
namespace {

void require_grid(const MapFiles& map) {
  if (map.sites.is_scattered()) throw InputError("needs a grid, but the map's sites are scattered");
}

void require_sites(std::int64_t count, const MapFiles& map) {
  if (count >= 2) return;
  throw InputError("leaves fewer than two sites of a map that has " + map.sites.extent());
}

/// The cell at `first`, and every `stride`-th from there, as a map with the cells of `grid`.
MapFiles cells_of(const MapFiles& map, const MapGrid& grid, MapCell first,
                  std::int32_t stride = 1) {
  SiteSources sources;
  sources.reserve(grid.cells());
  for (std::int32_t row = 0; row < grid.y.cells; ++row) {
    for (std::int32_t column = 0; column < grid.x.cells; ++column)
      sources.push_back(
          map.sites.grid.index({first.column + column * stride, first.row + row * stride}));
  }
  return map.at(Sites(grid), sources);
}

MapFiles crop_scattered(const MapFiles& map, const Rectangle& area) {
  SiteSources sources;
  std::vector<Position> kept;
  for (std::uint32_t site = 0; site < map.sites.size(); ++site) {
    if (area.nearest(map.sites.position(site)) != map.sites.position(site)) continue;
    sources.push_back(site);
    kept.push_back(map.sites.position(site));
  }
  require_sites(std::ssize(kept), map);
  Sites sites(std::move(kept));
  sites.grid.x.metres *= map.sites.grid.x.metres / map.sites.grid.x.step;
  sites.grid.y.metres *= map.sites.grid.y.metres / map.sites.grid.y.step;
  return map.at(std::move(sites), sources);
}

}  // namespace

MapFiles crop(const MapFiles& map, const Rectangle& area) {
  if (map.sites.is_scattered()) return crop_scattered(map, area);
  MapGrid grid = map.sites.grid;
  const auto narrow = [](MapGrid::Axis& axis, double low, double high) {
    const auto [first, last] = axis.within(low, high);
    axis.origin = axis.place(first);
    axis.cells = std::max(last - first + 1, 0);
    return first;
  };
  const MapCell first{narrow(grid.x, area.low.x, area.high.x),
                      narrow(grid.y, area.low.y, area.high.y)};
  require_sites(grid.cells(), map);
  return cells_of(map, grid, first);
}

MapFiles bin(const MapFiles& map, std::int32_t size) {
  require_grid(map);
  const MapGrid& fine = map.sites.grid;
  const auto coarser = [&](const MapGrid::Axis& axis) {
    return MapGrid::Axis{axis.cells / size, axis.place((size - 1) / 2.0), axis.step * size,
                         axis.metres * size};
  };
  const MapGrid grid{coarser(fine.x), coarser(fine.y), fine.is_image};
  require_sites(grid.cells(), map);
  const auto averaged = [&](const SiteValues& values) -> SiteValues {
    if (!values) return nullptr;
    std::vector<double> means(grid.cells());
    for (std::int32_t row = 0; row < grid.y.cells * size; ++row) {
      for (std::int32_t column = 0; column < grid.x.cells * size; ++column)
        means[grid.index({column / size, row / size})] += (*values)[fine.index({column, row})];
    }
    for (double& mean : means) mean /= size * size;
    return std::make_shared<const std::vector<double>>(std::move(means));
  };
  MapFiles binned = cells_of(map, grid, {size / 2, size / 2}, size);
  binned.elevation = averaged(map.elevation);
  std::ranges::transform(map.layers, binned.layers.begin(), averaged);
  return binned;
}

MapWindows::MapWindows(MapFiles map, Position size) : map_(std::move(map)), grid_(map_.sites.grid) {
  require_grid(map_);
  const MapGrid& whole = map_.sites.grid;
  for (const auto& [axis, length] : {std::pair(&grid_.x, size.x), std::pair(&grid_.y, size.y)}) {
    const double cells = std::max(1.0, std::floor(length / axis->step + 1e-6));
    if (cells > axis->cells)
      throw InputError("is larger than the map, which has " + map_.sites.extent());
    axis->cells = static_cast<std::int32_t>(cells);
    axis->origin = 0;
  }
  require_sites(grid_.cells(), map_);

  // The complete sites below and to the left of each corner between cells.
  const std::size_t stride = whole.x.cells + 1;
  std::vector<std::uint32_t> sums(stride * (whole.y.cells + 1));
  for (std::uint32_t site = 0; site < whole.cells(); ++site) {
    const std::size_t at = site + site / whole.x.cells + stride + 1;
    sums[at] =
        sums[at - 1] + sums[at - stride] - sums[at - stride - 1] + (map_.is_complete(site) ? 1 : 0);
  }
  has_gaps_ = sums.back() < whole.cells();
  std::vector<std::uint32_t> held;
  for (std::int32_t row = 0; row + grid_.y.cells <= whole.y.cells; ++row) {
    for (std::int32_t column = 0; column + grid_.x.cells <= whole.x.cells; ++column) {
      const std::uint32_t* low = &sums[row * stride + column];
      const std::uint32_t* high = low + grid_.y.cells * stride;
      held.push_back(high[grid_.x.cells] - high[0] - low[grid_.x.cells] + low[0]);
      corners_.push_back(whole.index({column, row}));
    }
  }
  const std::uint32_t most = std::ranges::max(held);
  require_sites(most, map_);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < held.size(); ++i) {
    if (2 * held[i] >= most) corners_[kept++] = corners_[i];
  }
  corners_.resize(kept);
}

MapFiles MapWindows::draw(Trial trial) const {
  const std::uint32_t corner =
      corners_[RandomStream(trial, Purpose("terrain/window")).index_below(places())];
  MapGrid grid = grid_;
  grid.x.origin = map_.sites.position(corner).x;
  grid.y.origin = map_.sites.position(corner).y;
  return cells_of(map_, grid, map_.sites.cell(corner));
}

}  // namespace sortie
