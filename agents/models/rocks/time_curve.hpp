// A value as it depends on the time to spare, at a few equal steps from none to all that there is.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "sim/numerics/batch.hpp"

namespace sortie {

constexpr std::size_t curve_batches = 2;
constexpr std::size_t curve_points = curve_batches * floats_per_batch;
constexpr float curve_steps = curve_points - 1;

using TimeCurve = std::array<FloatBatch, curve_batches>;

/// The curve whose batches `make` gives.
template <class Make>
TimeCurve curve_of(const Make& make) {
  TimeCurve curve;
  for (std::size_t batch = 0; batch < curve_batches; ++batch) curve[batch] = make(batch);
  return curve;
}

/// Of each point in a batch.
inline FloatBatch steps_to_spare(std::size_t batch) {
  return FloatBatch{0, 1, 2, 3, 4, 5, 6, 7} + static_cast<float>(batch * floats_per_batch);
}

/// A curve that can be read between its points, and is level below the first.
class CurveTable {
 public:
  CurveTable() = default;
  explicit CurveTable(const TimeCurve& curve) {
    std::fill_n(values_.begin(), curve_points, curve[0][0]);
    std::memcpy(&values_[curve_points], curve.data(), sizeof curve);
  }

  /// At each point: the value once so many steps of time have been spent.
  TimeCurve after(float steps) const {
    steps = std::min(steps, curve_steps);
    const int whole = static_cast<int>(steps);
    return curve_of([&](std::size_t batch) {
      FloatBatch upper;
      FloatBatch lower;
      const float* first = &values_[curve_points - whole + batch * floats_per_batch];
      std::memcpy(&upper, first, sizeof upper);
      std::memcpy(&lower, first - 1, sizeof lower);
      return upper + (steps - whole) * (lower - upper);
    });
  }

  /// The same, from all the time that there is.
  float last_after(float steps) const { return after(steps).back()[floats_per_batch - 1]; }

 private:
  std::array<float, 2 * curve_points> values_{};
};

}  // namespace sortie
