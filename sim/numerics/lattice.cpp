#include "sim/numerics/lattice.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace sortie {
namespace {

/// Rounded positions are a finer lattice's nodes, but leave nearly all of them empty.
constexpr double most_nodes_per_point = 20;
/// How far from its node a position may lie, in steps.
constexpr double most_jitter = 0.1;

Lattice::Axis span_axis(std::span<const Position> positions, Coordinate coordinate, double nodes) {
  const auto [low, high] = std::ranges::minmax(positions, {}, coordinate);
  const double step = (high.*coordinate - low.*coordinate) / (nodes - 1);
  if (!std::isnormal(step)) return {low.*coordinate};
  return {low.*coordinate, step, static_cast<std::size_t>(nodes)};
}

/// Scans move a step at a time, so the step is the typical gap between distinct places. Gaps far
/// smaller than the largest are a stage's jitter.
std::optional<Lattice::Axis> fit_axis(std::span<const Position> positions, Coordinate coordinate,
                                      bool allows_jitter) {
  std::vector<double> places;
  places.reserve(positions.size());
  for (const Position& position : positions) places.push_back(position.*coordinate);
  std::ranges::sort(places);
  std::vector<double> gaps;
  for (std::size_t i = 1; i < places.size(); ++i) {
    if (places[i] > places[i - 1]) gaps.push_back(places[i] - places[i - 1]);
  }
  if (gaps.empty()) return Lattice::Axis{places[0]};
  std::ranges::sort(gaps);
  const auto first = std::ranges::lower_bound(gaps, allows_jitter ? gaps.back() / 2 : 0);
  const double gap = first[(gaps.end() - first - 1) / 2];

  double nodes = 1;
  for (const double each : gaps) nodes += std::round(each / gap);
  if (!(nodes <= most_nodes_per_point * positions.size())) return std::nullopt;
  const Lattice::Axis axis = span_axis(positions, coordinate, nodes);
  const bool fits = std::ranges::all_of(places, [&](double place) {
    return std::abs((place - axis.origin) / axis.step - axis.nearest(place)) <= most_jitter;
  });
  return fits ? std::optional(axis) : std::nullopt;
}

}  // namespace

std::optional<Lattice> Lattice::fit(std::span<const Position> positions) {
  for (const bool allows_jitter : {false, true}) {
    const std::optional<Axis> x = fit_axis(positions, &Position::x, allows_jitter);
    const std::optional<Axis> y = fit_axis(positions, &Position::y, allows_jitter);
    if (x && y && 1.0 * x->nodes * y->nodes <= most_nodes_per_point * positions.size()) {
      return Lattice{*x, *y};
    }
  }
  return std::nullopt;
}

Lattice Lattice::cover(std::span<const Position> positions, std::size_t nodes) {
  return {span_axis(positions, &Position::x, nodes), span_axis(positions, &Position::y, nodes)};
}

}  // namespace sortie
