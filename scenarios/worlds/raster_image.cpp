#include "scenarios/worlds/raster_image.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <ranges>
#include <set>

#include "sim/numerics/batch.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_cells = 200;
constexpr std::size_t most_targets_shown = 3;
constexpr std::size_t points_to_judge_channels = 2000;

/// The cells along one side of the picture.
struct Axis {
  double low;
  double high;
  std::size_t cells;

  /// Around `lines` evenly spaced lines of points, from `first` to `last`.
  static Axis around(double first, double last, std::size_t lines, double spacing) {
    if (lines > 1) spacing = (last - first) / static_cast<double>(lines - 1);
    const double margin = lines > 1 ? spacing / 2 : std::max(spacing, last - first) / 2;
    const std::size_t lines_per_cell = (lines + most_cells - 1) / most_cells;
    return {first - margin, last + margin, (lines + lines_per_cell - 1) / lines_per_cell};
  }

  std::size_t cell(double at) const {
    if (high <= low) return 0;
    const double share = (at - low) / (high - low);
    return std::min(static_cast<std::size_t>(share * static_cast<double>(cells)), cells - 1);
  }
};

std::vector<double> distinct(const Raster& raster, double Position::* coordinate) {
  std::vector<double> values;
  values.reserve(raster.positions.size());
  for (const Position& position : raster.positions) values.push_back(position.*coordinate);
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

/// Follows the points' own lattice if they lie on one, or else the square one with as many points.
std::array<Axis, 2> choose_axes(const Raster& raster) {
  const std::vector<double> xs = distinct(raster, &Position::x);
  const std::vector<double> ys = distinct(raster, &Position::y);
  const double width = xs.back() - xs.front();
  const double height = ys.back() - ys.front();
  // It solves (width / spacing + 1)(height / spacing + 1) = points.
  const auto others = static_cast<double>(raster.points() - 1);
  const double sum = width + height;
  const double spacing =
      sum == 0 ? 1 : (sum + std::sqrt(sum * sum + 4 * others * width * height)) / (2 * others);
  const bool is_lattice = xs.size() * ys.size() <= 3 * raster.points();
  const auto axis = [&](const std::vector<double>& values) {
    const std::size_t lines =
        is_lattice ? values.size() : 1 + std::lround((values.back() - values.front()) / spacing);
    return Axis::around(values.front(), values.back(), lines, spacing);
  };
  return {axis(xs), axis(ys)};
}

/// Each is the channel that varies most once those before it are accounted for. Square roots give
/// every channel the same counting noise. Fewer than three channels are repeated.
std::array<std::size_t, 3> telling_channels(Spectra spectra) {
  const std::size_t count = std::min(spectra.size(), points_to_judge_channels);
  std::vector<std::vector<double>> columns(spectra.channels, std::vector<double>(padded(count)));
  for (std::size_t c = 0; c < columns.size(); ++c) {
    const std::span column(columns[c].data(), count);
    for (std::size_t i = 0; i < count; ++i) {
      column[i] = std::sqrt(spectra[i * spectra.size() / count][c]);
    }
    const double mean = std::accumulate(column.begin(), column.end(), 0.0) / count;
    for (double& value : column) value -= mean;
  }

  std::array<std::size_t, 3> chosen{};
  for (std::size_t k = 0; k < std::min(chosen.size(), columns.size()); ++k) {
    std::vector<double> squares(columns.size());
    for (std::size_t c = 0; c < columns.size(); ++c) {
      squares[c] = dot(columns[c].data(), columns[c].data(), count);
    }
    for (std::size_t earlier = 0; earlier < k; ++earlier) squares[chosen[earlier]] = -1;
    const std::size_t best = std::max_element(squares.begin(), squares.end()) - squares.begin();
    std::fill(chosen.begin() + k, chosen.end(), best);
    const std::vector<double> explained = columns[best];
    for (std::size_t c = 0; c < columns.size() && squares[best] > 0; ++c) {
      const double share = dot(columns[c].data(), explained.data(), count) / squares[best];
      add_multiple(columns[c].data(), -share, explained.data(), padded(count));
    }
  }
  return chosen;
}

/// Each cell's mean, stretched between the 1st and 99th percentiles.
Value levels(const Raster& raster, std::size_t channel, const Axis& x, const Axis& y) {
  std::vector<double> means(x.cells * y.cells);
  std::vector<double> counts(means.size());
  for (std::size_t point = 0; point < raster.positions.size(); ++point) {
    const Position position = raster.positions[point];
    const std::size_t cell = y.cell(position.y) * x.cells + x.cell(position.x);
    means[cell] += (raster.spectra()[point][channel] - means[cell]) / ++counts[cell];
  }
  std::vector<double> sorted;
  for (std::size_t cell = 0; cell < means.size(); ++cell) {
    if (counts[cell] > 0) sorted.push_back(means[cell]);
  }
  std::sort(sorted.begin(), sorted.end());
  const double low = sorted[sorted.size() / 100];
  const double high = sorted[sorted.size() - 1 - sorted.size() / 100];
  for (std::size_t cell = 0; cell < means.size(); ++cell) {
    const double share = high > low ? (means[cell] - low) / (high - low) : means[cell] > low;
    means[cell] = counts[cell] > 0 ? std::round(255 * std::clamp(share, 0.0, 1.0)) : -1;
  }
  return Value::list_of(means);
}

}  // namespace

Value false_colour_image(const Raster& raster, std::span<const Target> targets) {
  const auto [x, y] = choose_axes(raster);
  const auto [red, green, blue] = telling_channels(raster.spectra());
  const std::vector<std::string>& names = raster.channels;
  Value image = Value::Table{{"width", x.cells},
                             {"height", y.cells},
                             {"x_min", x.low},
                             {"x_max", x.high},
                             {"y_min", y.low},
                             {"y_max", y.high},
                             {"channels", Value::List{names[red], names[green], names[blue]}},
                             {"red", levels(raster, red, x, y)},
                             {"green", levels(raster, green, x, y)},
                             {"blue", levels(raster, blue, x, y)}};
  for (const Target& target : targets | std::views::take(most_targets_shown)) {
    const TargetMap map(target, raster);
    std::set<std::size_t> cells;
    for (const auto [point, at] : std::views::enumerate(raster.positions)) {
      if (map.holds(point)) cells.insert(y.cell(at.y) * x.cells + x.cell(at.x));
    }
    image.field("targets").field(target.name) = Value::list_of(cells);
  }
  return image;
}

}  // namespace sortie
