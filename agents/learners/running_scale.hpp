// Brings values of any size and unit into the range that a learner's observation has.
#pragma once

#include <cmath>

namespace sortie {

/// Of all the values added so far, the mean becomes a half. A quarter and three quarters lie two
/// standard deviations from it.
class RunningScale {
 public:
  void add(double value) {
    const double step = value - mean_;
    mean_ += step / ++count_;
    squares_ += step * (value - mean_);
  }

  float operator()(double value) const {
    const double apart = value - mean_;
    if (!(squares_ > 0) || std::isnan(apart)) return 0.5;
    return static_cast<float>(0.5 +
                              0.5 * apart / (2 * std::sqrt(squares_ / count_) + std::abs(apart)));
  }

 private:
  double count_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

}  // namespace sortie
