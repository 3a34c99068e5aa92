// A mean with its uncertainty, and the tests that rest on it. Applied to paired differences, these
// are the paired t-test and its interval.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/results.hpp"

namespace sortie {

constexpr double significance = 0.05;

/// Gathers values one by one. Whatever the values do not define is `missing`.
class Estimate {
 public:
  /// Skips a missing value.
  void add(double value) {
    if (std::isnan(value)) return;
    // Sums about the first value lose no digits to a large mean.
    if (count_++ == 0) origin_ = value;
    sum_ += value - origin_;
    squares_ += (value - origin_) * (value - origin_);
    magnitudes_ += std::abs(value);
  }

  /// The estimate of the same values with their signs changed.
  Estimate operator-() const {
    Estimate negated = *this;
    negated.origin_ = 0 - origin_;
    negated.sum_ = 0 - sum_;
    return negated;
  }

  /// The same, for a figure that must show no interval.
  Estimate without_interval() const {
    Estimate bare = *this;
    bare.has_interval_ = false;
    return bare;
  }

  std::size_t count() const { return count_; }
  double mean() const {
    return count_ > 0 ? origin_ + sum_ / static_cast<double>(count_) : missing;
  }

  /// With divisor n − 1. A spread that is only rounding noise counts as 0.
  double sd() const;

  /// Half the width of the 95% interval of the mean, by Student's t.
  double margin() const;
  double low() const { return mean() - margin(); }
  double high() const { return mean() + margin(); }

  /// Two-sided, against a mean of 0. Where all values are equal t is undefined, and this is the
  /// sign test, so that two or three equal values do not pass for certainty.
  double p_value() const;

  /// Of paired differences: whether they rest on so few trials that Student's interval, and the
  /// test with it, cannot be trusted. `spread` is the sd of the scores that were subtracted.
  bool rests_on_few(double spread) const;

  /// mean / sd; missing when sd is 0.
  double effect_size() const;

  /// The count at which an effect of the size seen would be found four times in five, when tested
  /// at level `alpha`; always more than there are. Empty if there is no effect to find.
  std::optional<double> count_to_detect(double alpha) const;

 private:
  std::uint32_t count_ = 0;
  bool has_interval_ = true;
  double origin_ = 0;
  double sum_ = 0;
  double squares_ = 0;
  double magnitudes_ = 0;
};

/// a − b, but 0 where they differ by rounding alone, as sums taken in another order do.
inline double paired_difference(double a, double b) {
  const double difference = a - b;
  return std::abs(difference) <= 1e-13 * std::abs(a) ? 0 : difference;
}

/// Holm's step-down adjustment, in the order given. Missing p-values stay so, and do not count.
std::vector<double> holm(std::span<const double> p_values);

}  // namespace sortie
