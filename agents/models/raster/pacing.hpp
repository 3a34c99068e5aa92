// Pacing turns any score into a stream policy whose samples last for the whole scan. With b samples
// left and N − t points to go, it takes a point whose score is in the top b / (N − t) of the past.
//
// Rock is patchy, so the past is a poor guide: high scores come in clumps, and new kinds of rock
// come late. The share is therefore raised when spending lags behind the scan, and cut when it
// leads.
#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <vector>

#include "agents/models/raster/point_blocks.hpp"
#include "sim/options.hpp"
#include "sim/raster/policy.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {

struct PacingOptions {
  double eagerness = 1;
  double catch_up = 4;
  double tail_factor = 2;
  std::size_t tail_points = 8;
  double watch_share = 0.02;
  double watch_per_channel = 10;
  double longest_watch = 0.1;
  std::size_t rescorings = 50;
  std::size_t thinning_samples = 20;

  void declare(Declarations& options);
};

/// A score that never changes needs only `decide`. One that depends on what has been seen or
/// sampled also keeps its past points, calls `expire` on each reading, and `rescore` when stale.
class Pacer {
 public:
  /// The options must outlive it.
  Pacer(const PacingOptions& options, const RasterBriefing& briefing);

  /// Call it once for every point, in scan order. It passes while it watches the first points, and
  /// takes the last ones if samples are left. Equal scores are ranked at random; NaN ranks last.
  Decision decide(double score, const Situation& situation);

  /// b, counting a sample of the point that comes next.
  std::size_t samples_left(const Situation& situation) const;

  void expire() { next_rescoring_ = 0; }
  bool is_stale() const { return position_ >= std::max(watch_, next_rescoring_); }

  /// `past` holds every point decided on so far; `score` maps a PointBlock to FloatBatch.
  template <class Score>
  void rescore(const PointBlocks& past, const Score& score) {
    for (std::size_t first = 0; first < scores_.size(); first += floats_per_batch) {
      throw_if_interrupted();
      const FloatBatch scores = score(past.block(position_of(first) / floats_per_batch));
      for (std::size_t lane = 0; lane < std::min(floats_per_batch, scores_.size() - first);
           ++lane) {
        scores_[first + lane] = std::max(-float_infinity, scores[lane]);
      }
    }
    leaders_.clear();
    next_rescoring_ = position_ + points_ / options_.rescorings + 1;
  }

 private:
  struct Rank {
    double score;
    std::uint64_t tie_break;

    auto operator<=>(const Rank&) const = default;
  };

  /// Where in the scan a remembered score came from.
  std::size_t position_of(std::size_t index) const {
    return index / floats_per_batch * floats_per_batch * thinning_ + index % floats_per_batch;
  }
  Rank rank(double score, std::size_t position) const;
  void remember(Rank latest);
  /// The rank that the given share of points would pass.
  Rank bar(double share);
  /// Counting from 1.
  Rank kth_largest(std::size_t k);

  const PacingOptions& options_;
  std::size_t points_;
  std::size_t samples_;
  std::size_t watch_;
  std::size_t thinning_;  ///< It remembers one block of points in this many.
  std::uint64_t tie_offset_;
  std::size_t position_ = 0;
  std::size_t spent_ = 0;
  std::size_t next_rescoring_ = 0;
  std::vector<double> scores_;
  std::vector<Rank> leaders_;  ///< The largest few, in falling order.
};

}  // namespace sortie
