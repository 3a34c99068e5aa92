#include "agents/models/raster/neighbours.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include <nanoflann.hpp>

namespace sortie {
namespace {

struct NearestKnown : nanoflann::KNNResultSet<double> {
  std::size_t point;
  std::size_t known;

  // Stopping at distance zero keeps a pile of points at one position from taking quadratic time.
  bool addPoint(double distance, std::size_t other) {
    if (other < known && other != point && distance < worstDist()) {
      KNNResultSet::addPoint(distance, other);
    }
    return worstDist() > 0;
  }
};

}  // namespace

struct Neighbours::Tree {
  /// The positions, in the terms that nanoflann asks for.
  struct Cloud {
    std::span<const Position> positions;

    std::size_t kdtree_get_point_count() const { return positions.size(); }
    double kdtree_get_pt(std::size_t point, std::size_t axis) const {
      return axis == 0 ? positions[point].x : positions[point].y;
    }
    template <class Box>
    bool kdtree_get_bbox(Box& /*box*/) const {
      return false;
    }
  };

  explicit Tree(std::span<const Position> positions) : cloud{positions}, index(2, cloud, {16}) {}

  Cloud cloud;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Cloud>, Cloud, 2> index;
};

Neighbours::Neighbours(std::span<const Position> positions, std::size_t points, std::size_t count,
                       Among among)
    : positions_(positions), points_(points), among_(among), found_(count), distances_(count) {
  if (positions.empty()) return;
  tree_ = std::make_unique<Tree>(positions);
  find_pattern();
}

Neighbours::~Neighbours() = default;

std::span<const std::size_t> Neighbours::of(std::size_t point) {
  if (follow_pattern(point)) return found_;
  if (tree_) return search(point);
  std::size_t size = 0;
  for (std::size_t step = 1; step <= found_.size(); ++step) {
    if (size < found_.size() && step <= point) found_[size++] = point - step;
    if (size < found_.size() && point + step < known(point)) found_[size++] = point + step;
  }
  return {found_.data(), size};
}

std::span<const std::size_t> Neighbours::search(std::size_t point) {
  NearestKnown nearest{nanoflann::KNNResultSet<double>(found_.size()), point, known(point)};
  nearest.init(found_.data(), distances_.data());
  const std::array at{positions_[point].x, positions_[point].y};
  tree_->index.findNeighbors(nearest, at.data(), {});
  return {found_.data(), nearest.size()};
}

// Inside an image every point has its neighbours at the same steps, which saves the search. The
// tightest neighbourhood among some scattered points is taken to be such an inner one.
void Neighbours::find_pattern() {
  constexpr int probes = 64;
  double tightest = HUGE_VAL;
  for (int probe = 0; probe < probes; ++probe) {
    const double place = std::fmod(probe * std::numbers::phi, 1);
    const auto point = static_cast<std::size_t>(place * static_cast<double>(points_));
    if (search(point).size() < found_.size()) continue;
    const double spread = std::accumulate(distances_.begin(), distances_.end(), 0.0);
    if (spread >= tightest) continue;
    tightest = spread;
    pattern_.clear();
    const Position at = positions_[point];
    for (const std::size_t other : found_) {
      pattern_.push_back({other - point, {positions_[other].x - at.x, positions_[other].y - at.y}});
    }
  }
}

bool Neighbours::follow_pattern(std::size_t point) {
  for (std::size_t i = 0; i < pattern_.size(); ++i) {
    const std::size_t other = found_[i] = point + pattern_[i].points;
    if (other >= known(point) ||
        positions_[other].x - positions_[point].x != pattern_[i].offset.x ||
        positions_[other].y - positions_[point].y != pattern_[i].offset.y) {
      return false;
    }
  }
  return !pattern_.empty();
}

}  // namespace sortie
