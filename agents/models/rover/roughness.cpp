#include "agents/models/rover/roughness.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "sim/numerics/kriging.hpp"

namespace sortie {
namespace {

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

/// Each layer counts alike, as in the score. No ground is given up for good, however smooth it
/// seems.
void add_layer(const PlanningGrid& grid, const std::vector<double>& variances,
               std::vector<float>& weights) {
  constexpr double floor = 0.15;
  double sum = 0;
  double sites = 0;
  for (std::size_t node = 0; node < variances.size(); ++node) {
    sum += grid.wanted[node] * variances[node];
    sites += grid.wanted[node];
  }
  if (!std::isnormal(sum)) return;
  weights.resize(grid.size());
  for (std::size_t node = 0; node < variances.size(); ++node)
    weights[node] += static_cast<float>(variances[node] * sites / sum + floor);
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
    const std::vector<double> smooth = local_means(grid, values, 0.3 * grid.spacing, 1e-9);
    NodeSums detail(grid);
    for (Node node = 0; node < grid.size(); ++node) {
      if (values.counts[node] > 0) detail.add(node, std::pow(values.sums[node] - smooth[node], 2));
    }
    add_layer(grid, local_means(grid, detail, 0.8 * grid.spacing, 1e-3), weights);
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
    NodeSums found(grid);
    for (std::size_t i = 0; i < nodes.size(); ++i) found.add(nodes[i], surprises[i]);
    add_layer(grid, local_means(grid, found, 0.8 * side / std::sqrt(nodes.size()), 0.1), weights);
  }
  return weights;
}

}  // namespace sortie
