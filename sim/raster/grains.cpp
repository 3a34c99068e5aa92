#include "sim/raster/grains.hpp"

#include <algorithm>
#include <map>

#include "sim/numerics/lattice.hpp"

namespace sortie {
namespace {

constexpr double touching_steps = 1.5;

/// From a point to its neighbour, along x and along y.
Position usual_step(std::span<const Position> positions) {
  const std::optional<Lattice> lattice = Lattice::fit(positions);
  // A staggered or turned scan fits a finer lattice, and leaves half of it empty or more.
  if (lattice && lattice->x.nodes * lattice->y.nodes < 1.5 * positions.size())
    return {lattice->x.step, lattice->y.step};
  constexpr std::size_t probes = 63;
  std::vector<double> gaps(probes, HUGE_VAL);
  for (std::size_t k = 0; k < probes; ++k) {
    const Position probe = positions[k * positions.size() / probes];
    for (const Position other : positions) {
      if (other != probe) gaps[k] = std::min(gaps[k], squared_distance(probe, other));
    }
  }
  std::ranges::sort(gaps);
  return {std::sqrt(gaps[probes / 2]), std::sqrt(gaps[probes / 2])};
}

}  // namespace

std::vector<std::uint32_t> number_grains(const std::vector<bool>& is_member,
                                         std::span<const Position> positions) {
  const Position step = positions.empty() ? Position() : usual_step(positions);
  const auto place = [&](std::size_t point) {
    if (positions.empty()) return Position{point / touching_steps, 0};
    return Position{positions[point].x / step.x / touching_steps,
                    positions[point].y / step.y / touching_steps};
  };
  // The members that have no number yet, in squares as wide as a touch reaches.
  std::map<std::pair<double, double>, std::vector<std::size_t>> squares;
  const auto square = [&](Position at, int right, int up) {
    return std::pair(std::floor(at.x) + right, std::floor(at.y) + up);
  };
  for (std::size_t point = 0; point < is_member.size(); ++point) {
    if (is_member[point]) squares[square(place(point), 0, 0)].push_back(point);
  }

  std::vector<std::uint32_t> grains(is_member.size());
  std::uint32_t count = 0;
  for (std::size_t first = 0; first < grains.size(); ++first) {
    if (!is_member[first] || grains[first] != 0) continue;
    grains[first] = ++count;
    for (std::vector edge{first}; !edge.empty();) {
      const Position at = place(edge.back());
      edge.pop_back();
      for (int around = 0; around < 9; ++around) {
        const auto found = squares.find(square(at, around % 3 - 1, around / 3 - 1));
        if (found == squares.end()) continue;
        std::erase_if(found->second, [&](std::size_t other) {
          if (squared_distance(at, place(other)) > 1) return false;
          grains[other] = count;
          edge.push_back(other);
          return true;
        });
      }
    }
  }
  return grains;
}

}  // namespace sortie
