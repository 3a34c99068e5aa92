// Samples at even spacing, whatever the quick scan shows. In pool mode that is a grid over the
// surface, and in stream mode every (N / B)th point.
//
// A baseline of Foil and Wettergreen, "Efficiently Sampling from Underlying Models", section V.

#include <algorithm>
#include <cmath>

#include "agents/models/raster/unsampled.hpp"
#include "agents/raster/sources.hpp"

namespace sortie {
namespace {

/// ⌊(k + ½) N / B⌋
std::size_t evenly_spaced(std::size_t k, std::size_t points, std::size_t samples) {
  return (2 * k + 1) * points / (2 * samples);
}

/// The centres of the cells of a near-square grid over the bounding box, by increasing y.
std::vector<Position> cell_centres(std::span<const Position> positions, std::size_t samples) {
  Rectangle bounds = Rectangle::empty();
  for (const Position at : positions) bounds.take_in(at);
  const Position low = bounds.low;
  const double width = bounds.width();
  const double height = bounds.height();
  const auto count = static_cast<double>(samples);
  // A line has no second side to divide.
  const double many = std::min(width, height) > 0 ? std::ceil(std::sqrt(count)) : count;
  const double few = std::ceil(count / many);
  const double columns = width >= height ? many : few;
  const double rows = width >= height ? few : many;

  std::vector<Position> centres;
  for (std::size_t cell = 0; cell < samples; ++cell) {
    const double row = std::floor(static_cast<double>(cell) / columns);
    const double column = static_cast<double>(cell) - row * columns;
    centres.push_back(
        {low.x + width * ((column + 0.5) / columns), low.y + height * ((row + 0.5) / rows)});
  }
  return centres;
}

class PoolGrid final : public PoolPolicy {
 public:
  using Options = NoOptions;

  PoolGrid(const Options& /*options*/, const Briefing& briefing)
      : points_(briefing.points),
        samples_(std::max<std::size_t>(briefing.samples, 1)),
        positions_(briefing.positions),
        unsampled_(points_) {
    if (!positions_.empty()) centres_ = cell_centres(positions_, samples_);
  }

  Choice choose(const Situation& /*situation*/) override {
    const std::size_t cell = choices_++ % samples_;
    if (positions_.empty()) return {unsampled_.first_from(evenly_spaced(cell, points_, samples_))};
    BestPoint nearest(unsampled_);
    for (std::size_t point = 0; point < points_; ++point) {
      nearest.offer(point, -squared_distance(positions_[point], centres_[cell]));
    }
    return {nearest.choice().point};
  }

  void learn(const Reading& reading) override { unsampled_.remove(reading.point); }

 private:
  std::size_t points_;
  std::size_t samples_;
  std::span<const Position> positions_;
  std::vector<Position> centres_;
  Unsampled unsampled_;
  std::size_t choices_ = 0;
};

class StreamGrid final : public RasterStreamPolicy {
 public:
  using Options = NoOptions;

  StreamGrid(const Options& /*options*/, const Briefing& briefing) : is_due_(briefing.points) {
    for (std::size_t k = 0; k < briefing.samples; ++k) {
      is_due_[evenly_spaced(k, briefing.points, briefing.samples)] = true;
    }
  }

  Decision decide(const Cue& cue, const Situation& /*situation*/) override {
    return {is_due_[cue.point]};
  }

 private:
  std::vector<bool> is_due_;
};

const RegisterPolicy<PoolGrid> pool_grid({"grid", "Samples the points nearest a regular grid.",
                                          foil_and_wettergreen("section V-A")});
const RegisterPolicy<StreamGrid> stream_grid({"grid", "Samples at even intervals along the scan.",
                                              foil_and_wettergreen("section V-B")});

}  // namespace
}  // namespace sortie
