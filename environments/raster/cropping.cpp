#include "environments/raster/cropping.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "environments/raster/raster_summary.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

/// Windows over irregular positions are placed and sized to within one of these steps.
constexpr std::size_t irregular_nodes = 512;

void require_positions(const Raster& raster) {
  if (raster.positions.empty()) {
    throw InputError("needs positions, and the file has none. Give x and y columns or `positions`");
  }
}

Raster without_points(const Raster& raster) {
  return {raster.channels, {}, {}, raster.position_unit, raster.file_dwell};
}

Raster subset(const Raster& raster, std::span<const std::uint32_t> points) {
  Raster part = without_points(raster);
  const Spectra spectra = raster.spectra();
  part.counts.reserve(points.size() * spectra.channels);
  part.positions.reserve(points.size());
  for (const std::uint32_t point : points) {
    part.counts.insert(part.counts.end(), spectra[point].begin(), spectra[point].end());
    part.positions.push_back(raster.positions[point]);
    if (!raster.ids.empty()) part.ids.push_back(raster.ids[point]);
  }
  return part;
}

/// Forgives the last digits, which a change of unit or a rounded printout may have moved.
bool is_between(double place, double low, double high) {
  return place >= low - 1e-12 * std::abs(low) && place <= high + 1e-12 * std::abs(high);
}

}  // namespace

Raster crop(const Raster& raster, Position low, Position high) {
  require_positions(raster);
  std::vector<std::uint32_t> points;
  for (std::size_t point = 0; point < raster.positions.size(); ++point) {
    const Position place = raster.positions[point];
    if (is_between(place.x, low.x, high.x) && is_between(place.y, low.y, high.y)) {
      points.push_back(point);
    }
  }
  if (points.empty()) throw InputError("holds no point; the raster has " + extent(raster));
  return subset(raster, points);
}

Raster bin(const Raster& raster, std::size_t size) {
  require_positions(raster);
  const std::optional<Lattice> lattice = Lattice::fit(raster.positions);
  if (!lattice) throw InputError("needs points on a regular grid, and these positions are not");
  const std::size_t columns = lattice->x.nodes / size;
  const std::size_t rows = lattice->y.nodes / size;
  const std::size_t outside = columns * rows;

  std::vector<std::size_t> blocks;
  std::vector<std::size_t> members(outside + 1);
  std::vector<bool> is_taken(lattice->x.nodes * lattice->y.nodes);
  for (const Position& position : raster.positions) {
    const std::size_t x = lattice->x.nearest(position.x);
    const std::size_t y = lattice->y.nearest(position.y);
    // A point that was measured twice counts once.
    const bool is_used =
        x / size < columns && y / size < rows && !is_taken[y * lattice->x.nodes + x];
    is_taken[y * lattice->x.nodes + x] = true;
    blocks.push_back(is_used ? y / size * columns + x / size : outside);
    ++members[blocks.back()];
  }

  Raster sums = without_points(raster);
  std::vector<std::size_t> places(outside + 1, outside);
  const auto centre = [&](const Lattice::Axis& axis, std::size_t block) {
    return axis.origin + axis.step * (block * size + (size - 1) / 2.0);
  };
  for (std::size_t block = 0; block < outside; ++block) {
    if (members[block] != size * size) continue;
    places[block] = sums.positions.size();
    sums.positions.push_back(
        {centre(lattice->x, block % columns), centre(lattice->y, block / columns)});
  }
  if (sums.positions.empty()) {
    throw InputError(fmt::format("no block of {0} × {0} points is complete in a grid of {1} × {2}",
                                 size, lattice->x.nodes, lattice->y.nodes));
  }

  const std::size_t channels = raster.channels.size();
  sums.counts.resize(sums.positions.size() * channels);
  for (std::size_t point = 0; point < blocks.size(); ++point) {
    if (places[blocks[point]] == outside) continue;
    double* const sum = &sums.counts[places[blocks[point]] * channels];
    for (std::size_t i = 0; i < channels; ++i) sum[i] += raster.counts[point * channels + i];
  }
  if (sums.file_dwell) {
    if (*sums.file_dwell > longest_time / (size * size))
      throw InputError("makes file_dwell too long");
    *sums.file_dwell *= size * size;
  }
  return sums;
}

RandomWindows::RandomWindows(const Raster& raster, Position size) : raster_(raster) {
  require_positions(raster);
  lattice_ =
      Lattice::fit(raster.positions).value_or(Lattice::cover(raster.positions, irregular_nodes));
  const auto nodes_in = [&](double length, const Lattice::Axis& axis) {
    const double nodes = std::max(1.0, std::floor(length / axis.step + 1e-6));
    if (nodes > axis.nodes && axis.nodes > 1) {
      throw InputError("is larger than the raster, which has " + extent(raster));
    }
    return static_cast<std::size_t>(std::min<double>(nodes, axis.nodes));
  };
  for (const Position& place : raster.positions) {
    const auto is_resolved = [](double at, double length, const Lattice::Axis& axis) {
      return std::abs(axis.origin + axis.step * axis.nearest(at) - at) < length / 4;
    };
    if (is_resolved(place.x, size.x, lattice_.x) && is_resolved(place.y, size.y, lattice_.y))
      continue;
    throw InputError("is too small to place in a raster that has " + extent(raster) +
                     ". Widen it, or `crop` the raster");
  }
  columns_ = nodes_in(size.x, lattice_.x);
  rows_ = nodes_in(size.y, lattice_.y);
  sort_points_by_node();
  find_corners();
}

void RandomWindows::sort_points_by_node() {
  const auto node = [&](std::size_t point) {
    const Position position = raster_.positions[point];
    return lattice_.y.nearest(position.y) * lattice_.x.nodes + lattice_.x.nearest(position.x);
  };
  starts_.resize(lattice_.x.nodes * lattice_.y.nodes + 1);
  points_.resize(raster_.positions.size());
  for (std::size_t point = 0; point < points_.size(); ++point) ++starts_[node(point)];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (std::size_t point = points_.size(); point-- > 0;) points_[--starts_[node(point)]] = point;
}

void RandomWindows::find_corners() {
  const std::size_t width = lattice_.x.nodes;
  const auto in_row = [&](std::size_t node) { return starts_[node + columns_] - starts_[node]; };
  std::vector<std::uint32_t> held((lattice_.y.nodes - rows_ + 1) * width);
  for (std::size_t left = 0; left + columns_ <= width; ++left) {
    std::uint32_t points = 0;
    for (std::size_t row = 0; row < lattice_.y.nodes; ++row) {
      points += in_row(row * width + left);
      if (row + 1 < rows_) continue;
      const std::size_t corner = (row + 1 - rows_) * width + left;
      held[corner] = points;
      points -= in_row(corner);
    }
  }
  fewest_points_ = most_points_ = std::ranges::max(held);
  for (std::size_t corner = 0; corner < held.size(); ++corner) {
    if (2 * held[corner] < most_points_) continue;
    corners_.push_back(corner);
    fewest_points_ = std::min<std::size_t>(fewest_points_, held[corner]);
  }
}

Raster RandomWindows::draw(Trial trial) const {
  const std::size_t corner =
      corners_[RandomStream(trial, Purpose("raster/window")).index_below(places())];
  std::vector<std::uint32_t> points;
  for (std::size_t row = 0; row < rows_; ++row) {
    const std::size_t node = corner + row * lattice_.x.nodes;
    points.insert(points.end(), points_.begin() + starts_[node],
                  points_.begin() + starts_[node + columns_]);
  }
  if (!std::ranges::is_sorted(points)) std::ranges::sort(points);
  return subset(raster_, points);
}

}  // namespace sortie
