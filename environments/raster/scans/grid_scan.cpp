#include "environments/raster/scans/grid_scan.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "environments/formats/raster_limits.hpp"
#include "environments/raster/scans/channel_choice.hpp"
#include "environments/raster/scans/repeated_rows.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

/// The user's names, or the file's if they tell all its bands apart, or else numbers.
std::vector<Source> classify_bands(const GridFile& grid, const ScanRequest& request) {
  std::vector<std::string> names = request.choices.channel_names;
  if (names.empty()) names = grid.band_names("channel_");
  if (names.size() != grid.bands.size()) {
    request.fail(fmt::format("has {}, but `channel_names` has {}",
                             counted(grid.bands.size(), "channel"), counted(names.size(), "name")));
  }
  std::vector<Source> sources = classify(names, Source::band);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    sources[i].unit = std::max(sources[i].unit, unit_named_in(grid.bands[i].unit));
  }
  return sources;
}

}  // namespace

void take_positions(const GridFile& grid, LoadedScan& scan) {
  scan.raster.position_unit = grid.xs.empty() ? "pixel" : grid.position_unit;
  scan.raster.positions.reserve(grid.cells());
  for (std::size_t row = 0; row < grid.height; ++row) {
    for (std::size_t column = 0; column < grid.width; ++column)
      scan.raster.positions.push_back(grid.position(column, row));
  }
  scan.description += fmt::format(", {} × {} pixels", grid.width, grid.height);
}

LoadedScan read_grid_scan(GridFile& grid, const ScanRequest& request) {
  LoadedScan scan{.description = grid.description, .notes = grid.notes};
  Raster& raster = scan.raster;
  const ChannelChoice choice =
      choose_channels(classify_bands(grid, request), Source::band, grid.title, request, scan);
  if (grid.is_picture) scan.unit_sign = "its being a colour picture";
  check_raster_size(request.path.string(), grid.cells(), choice.chosen.size());
  scan.reserve(grid.cells() * choice.chosen.size());
  raster.counts.resize(grid.cells() * choice.chosen.size());
  grid.read(choice.chosen, raster.counts);
  if (!choice.passed_over.empty() && scan.may_have_padding())
    scan.has_other_counts = grid.filled_cells(choice.passed_over);

  if (choice.id) raster.ids = grid.read_band(*choice.id);
  if (choice.x) {
    const std::vector<double> xs = grid.read_band(*choice.x);
    const std::vector<double> ys =
        choice.y ? grid.read_band(*choice.y) : std::vector(xs.size(), 0.0);
    for (std::size_t i = 0; i < xs.size(); ++i) raster.positions.push_back({xs[i], ys[i]});
  } else if (!grid.is_list) {
    take_positions(grid, scan);
  }
  if (grid.is_list) settle_repeats(request, scan);
  return scan;
}

}  // namespace sortie
