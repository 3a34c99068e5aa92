// The points that a pool policy may still choose, and the search for the best of them.
#pragma once

#include <cstddef>
#include <limits>
#include <queue>
#include <utility>
#include <vector>

#include "agents/models/raster/point_blocks.hpp"
#include "sim/random.hpp"
#include "sim/raster/policy.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {

class Unsampled {
 public:
  explicit Unsampled(std::size_t points) : is_left_(points, true), size_(points) {}

  std::size_t size() const { return size_; }
  bool contains(std::size_t point) const { return point < is_left_.size() && is_left_[point]; }

  void remove(std::size_t point) {
    if (is_left_[point]) --size_;
    is_left_[point] = false;
  }

  /// Requires that it was removed.
  void restore(std::size_t point) {
    ++size_;
    is_left_[point] = true;
  }

  /// The first one from `point` on, wrapping round. Requires that one is left, as does `draw`.
  std::size_t first_from(std::size_t point) const {
    while (!is_left_[point]) point = (point + 1) % is_left_.size();
    return point;
  }

  std::size_t draw(RandomStream& random) const {
    for (;;) {
      const std::size_t point = random.index_below(is_left_.size());
      if (is_left_[point]) return point;
    }
  }

 private:
  std::vector<bool> is_left_;
  std::size_t size_;
};

/// The unsampled point with the highest score offered so far. Ties take the lowest index.
class BestPoint {
 public:
  explicit BestPoint(const Unsampled& unsampled)
      : unsampled_(unsampled),
        best_{unsampled.first_from(0), -std::numeric_limits<double>::infinity()} {}

  void offer(std::size_t point, double score) {
    const bool is_better = score > best_.score || (score == best_.score && point < best_.point);
    if (is_better && unsampled_.contains(point)) best_ = {point, score};
  }

  bool could_lose_to(FloatBatch scores) const {
    return any(scores >= static_cast<float>(best_.score));
  }

  void offer_block(std::size_t block, FloatBatch scores) {
    if (!could_lose_to(scores)) return;
    for (std::size_t lane = 0; lane < floats_per_batch; ++lane) {
      offer(block * floats_per_batch + lane, scores[lane]);
    }
  }

  const Choice& choice() const { return best_; }

 private:
  const Unsampled& unsampled_;
  Choice best_;
};

/// The argmax of `score`, a function from PointBlock to FloatBatch.
template <class Score>
Choice best_unsampled(const PointBlocks& points, const Unsampled& unsampled, const Score& score) {
  throw_if_interrupted();
  BestPoint best(unsampled);
  for (std::size_t block = 0; block < points.blocks(); ++block) {
    best.offer_block(block, score(points.block(block)));
  }
  return best.choice();
}

/// The `count` points with the highest `score`, or all that are left, from lowest to highest.
template <class Score>
std::vector<std::size_t> top_unsampled(const PointBlocks& points, const Unsampled& unsampled,
                                       std::size_t count, const Score& score) {
  throw_if_interrupted();
  std::priority_queue<std::pair<float, std::size_t>> costs;  // The worst is on top.
  for (std::size_t block = 0; block < points.blocks() && count > 0; ++block) {
    const FloatBatch cost = -score(points.block(block));
    if (costs.size() == count && !any(cost < costs.top().first)) continue;
    for (std::size_t lane = 0; lane < floats_per_batch; ++lane) {
      const std::size_t point = block * floats_per_batch + lane;
      if (!unsampled.contains(point) || (costs.size() == count && cost[lane] >= costs.top().first))
        continue;
      costs.emplace(cost[lane], point);
      if (costs.size() > count) costs.pop();
    }
  }
  std::vector<std::size_t> top;
  for (; !costs.empty(); costs.pop()) top.push_back(costs.top().second);
  return top;
}

}  // namespace sortie
