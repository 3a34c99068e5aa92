#include "environments/raster/raster_summary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "sim/config/errors.hpp"

namespace sortie {
namespace {

/// With more channels than this, one line covers them all.
constexpr std::size_t most_channel_lines = 32;

std::string ends(double low, double high) { return fmt::format("{:.7g} to {:.7g}", low, high); }

}  // namespace

std::string extent(const Raster& raster) {
  if (raster.positions.empty()) return "no positions";
  Rectangle bounds = Rectangle::empty();
  for (const Position& position : raster.positions) bounds.take_in(position);
  const auto [low, high] = bounds;
  return fmt::format("x from {}, y from {}{}", ends(low.x, high.x), ends(low.y, high.y),
                     raster.position_unit.empty() ? "" : " (" + raster.position_unit + ")");
}

std::string dimensions(const Raster& raster) {
  return fmt::format("{}, {}; {}", counted(raster.points(), "point"),
                     counted(raster.channels.size(), "channel"), extent(raster));
}

std::vector<std::string> with_count_ranges(std::vector<std::string> lines, const Raster& raster) {
  const std::size_t channels = raster.channels.size();
  std::vector<double> lows(channels, HUGE_VAL);
  std::vector<double> highs(channels);
  std::vector<double> sums(channels);
  for (std::size_t first = 0; first < raster.counts.size(); first += channels) {
    for (std::size_t i = 0; i < channels; ++i) {
      const double count = raster.counts[first + i];
      lows[i] = std::min(lows[i], count);
      highs[i] = std::max(highs[i], count);
      sums[i] += count;
    }
  }
  const auto add_line = [&](const std::string& name, double low, double high, double sum) {
    lines.push_back(
        fmt::format("{}: {} counts, mean {:.6g}", name, ends(low, high), sum / raster.points()));
  };
  if (channels > most_channel_lines) {
    add_line(raster.channels.front() + " to " + raster.channels.back(), std::ranges::min(lows),
             std::ranges::max(highs), std::accumulate(sums.begin(), sums.end(), 0.0) / channels);
  } else {
    for (std::size_t i = 0; i < channels; ++i)
      add_line(raster.channels[i], lows[i], highs[i], sums[i]);
  }
  return lines;
}

}  // namespace sortie
