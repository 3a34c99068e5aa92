#include "agents/models/rover/roughness.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "sim/numerics/kriging.hpp"

namespace sortie {
namespace {

/// Halving the scale leaves less than this of a layer's detail, if the layer is too coarse to show
/// what lies between the stops.
constexpr double least_fine_share = 0.08;

/// Amounts at the nodes, and how many went into each.
struct NodeSums {
  explicit NodeSums(const PlanningGrid& grid) : sums(grid.size()), counts(grid.size()) {}

  void add(Node node, double amount) {
    sums[node] += amount;
    counts[node] += 1;
  }

  std::vector<double> sums;
  std::vector<double> counts;
};

/// With a Gaussian of that standard deviation, in metres.
std::vector<double> blurred(const PlanningGrid& grid, std::vector<double> values, double width) {
  const auto blur_along = [&](std::int32_t stride, std::int32_t count, double step) {
    std::vector<double> kernel;
    for (std::int32_t i = 0; i < count && i * step <= 4 * width; ++i)
      kernel.push_back(std::exp(-0.5 * std::pow(i * step / width, 2)));
    const auto last = static_cast<std::int32_t>(kernel.size()) - 1;
    std::vector<double> spread(values.size());
    for (std::int32_t node = 0; node < std::ssize(values); ++node) {
      const std::int32_t at = node / stride % count;
      for (std::int32_t i = -std::min(last, at);
           values[node] != 0 && i <= std::min(last, count - 1 - at); ++i)
        spread[node + i * stride] += kernel[std::abs(i)] * values[node];
    }
    values = std::move(spread);
  };
  blur_along(1, grid.columns, grid.step.x);
  blur_along(grid.columns, grid.rows, grid.step.y);
  return values;
}

/// The mean amount near each node. With `doubt` it leans to the mean of all, as if that many more
/// amounts had shown it.
std::vector<double> local_means(const PlanningGrid& grid, const NodeSums& found, double width,
                                double doubt) {
  const double mean = std::ranges::fold_left(found.sums, 0.0, std::plus()) /
                      std::max(std::ranges::fold_left(found.counts, 0.0, std::plus()), 1.0);
  std::vector<double> means = blurred(grid, found.sums, width);
  const std::vector<double> counts = blurred(grid, found.counts, width);
  for (std::size_t node = 0; node < means.size(); ++node)
    means[node] = (means[node] + doubt * mean) / (counts[node] + doubt);
  return means;
}

/// What is left of the values once their local mean is taken away.
std::vector<double> detail_of(const PlanningGrid& grid, const NodeSums& values, double width) {
  std::vector<double> detail = local_means(grid, values, width, 1e-9);
  for (Node node = 0; node < grid.size(); ++node)
    detail[node] = values.counts[node] > 0 ? values.sums[node] - detail[node] : 0;
  return detail;
}

/// Even a field that is the same all over looks rougher in some places, by chance. `by_chance` is
/// the relative variance that this gives, and only the rest is believed. No ground is given up for
/// good, however smooth it seems. Each layer counts alike, as in the score.
void add_layer(const PlanningGrid& grid, const std::vector<double>& variances, double by_chance,
               std::vector<float>& weights) {
  constexpr double floor = 0.15;
  // GapCost grows faster with distance than a rough field's variance does, and this makes up for
  // it.
  constexpr double emphasis = 1.4;
  double sites = 0;
  double sum = 0;
  double squares = 0;
  for (std::size_t node = 0; node < variances.size(); ++node) {
    sites += grid.wanted[node];
    sum += grid.wanted[node] * variances[node];
    squares += grid.wanted[node] * variances[node] * variances[node];
  }
  if (!std::isnormal(sum) || !std::isnormal(squares)) return;
  const double seen = squares * sites / (sum * sum) - 1;
  if (seen <= by_chance) return;
  const double belief = 1 - std::pow(by_chance / seen, 2);
  weights.resize(grid.size());
  for (std::size_t node = 0; node < variances.size(); ++node)
    weights[node] += static_cast<float>(
        std::pow(std::lerp(1.0, variances[node] * sites / sum, belief) + floor, emphasis));
}

/// The relative variance of the local mean of a Gaussian field's square is 2 Σ ρ²(h) K(h), where ρ
/// is its correlation and K the overlap of two windows that are h apart.
double variation_by_chance(const PlanningGrid& grid, const std::vector<double>& field,
                           double width) {
  const auto stride = [&](double step) {
    return static_cast<std::int32_t>(std::max(1.0, width / step / 4));
  };
  const auto covariance = [&](std::int32_t across, std::int32_t along) {
    double sum = 0;
    for (std::int32_t row = 0; row + along < grid.rows; ++row) {
      const std::int32_t first = row * grid.columns + std::max(-across, 0);
      sum += dot(&field[first], &field[first + along * grid.columns + across],
                 grid.columns - std::abs(across));
    }
    return sum;
  };
  const double variance = covariance(0, 0);
  const auto lags = [&](double step, std::int32_t count) {
    return static_cast<std::int32_t>(std::min(3 * width / step, count - 1.0)) / stride(step) *
           stride(step);
  };
  const std::int32_t most_across = lags(grid.step.x, grid.columns);
  double sum = 0;
  double overlaps = 0;
  for (std::int32_t along = 0; along <= lags(grid.step.y, grid.rows);
       along += stride(grid.step.y)) {
    for (std::int32_t across = -most_across; across <= most_across; across += stride(grid.step.x)) {
      const double apart = squared_distance({}, {across * grid.step.x, along * grid.step.y});
      const double overlap = (along > 0 ? 2 : 1) * std::exp(-apart / (4 * width * width));
      sum += overlap * std::pow(covariance(across, along) / variance, 2);
      overlaps += overlap;
    }
  }
  return 2 * sum / overlaps;
}

}  // namespace

std::vector<float> roughness_of_known_layers(const PlanningGrid& grid, const KnownMap& map) {
  std::vector<float> weights;
  for (std::size_t layer = 0; layer < map.layers().size(); ++layer) {
    const std::span<const double> known = map.values(layer);
    if (known.empty()) continue;
    NodeSums values(grid);
    for (Node node = 0; node < grid.size(); ++node) {
      const double value = known[map.sites().nearest(map.sites().from_metres(grid.centre(node)))];
      if (!std::isnan(value)) values.add(node, value);
    }
    const std::vector<double> detail = detail_of(grid, values, 0.3 * grid.spacing);
    const std::vector<double> coarse = detail_of(grid, values, 0.6 * grid.spacing);
    const double fine_share = dot(detail.data(), detail.data(), grid.size()) /
                              dot(coarse.data(), coarse.data(), grid.size());
    if (!(fine_share > least_fine_share)) continue;
    NodeSums squares(grid);
    for (Node node = 0; node < grid.size(); ++node) {
      if (values.counts[node] > 0) squares.add(node, detail[node] * detail[node]);
    }
    const double width = 0.8 * grid.spacing;
    add_layer(grid, local_means(grid, squares, width, 1e-3),
              0.7 * variation_by_chance(grid, detail, width), weights);
  }
  return weights;
}

std::vector<float> roughness_of_readings(const PlanningGrid& grid, const Sites& sites,
                                         std::span<const Reading> readings) {
  constexpr std::size_t fewest = 20;
  std::map<std::size_t, std::map<Node, const Reading*>> by_layer;
  for (const Reading& reading : readings) {
    const std::optional<Node> node = grid.node_at(sites.in_metres(reading.site));
    if (node && reading.layer != Reading::outcome) by_layer[reading.layer][*node] = &reading;
  }
  std::vector<float> weights;
  for (const auto& [layer, at_nodes] : by_layer) {
    if (at_nodes.size() < fewest) continue;
    std::vector<Node> nodes;
    std::vector<Position> places;
    std::vector<double> values;
    const std::size_t stride = 1 + at_nodes.size() / most_readings_together;
    for (const auto& [node, reading] : std::views::stride(at_nodes, stride)) {
      nodes.push_back(node);
      places.push_back(sites.in_metres(reading->site));
      values.push_back(reading->value);
    }
    const double side = std::sqrt(grid.bounds.width() * grid.bounds.height());
    const std::vector<double> surprises =
        squared_surprises(places, values, {0.3 * side, false}, 0.003);
    // About five readings go into each mean.
    constexpr double by_chance = 0.4;
    NodeSums found(grid);
    for (std::size_t i = 0; i < nodes.size(); ++i) found.add(nodes[i], surprises[i]);
    add_layer(grid, local_means(grid, found, 0.6 * side / std::sqrt(nodes.size()), 0.1), by_chance,
              weights);
  }
  return weights;
}

}  // namespace sortie
