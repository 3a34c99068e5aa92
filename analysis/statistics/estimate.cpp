#include "analysis/statistics/estimate.hpp"

#include <algorithm>

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace sortie {
namespace {

namespace math = boost::math;

using InDoubles = math::policies::policy<math::policies::promote_double<false>>;
using StudentT = math::students_t_distribution<double, InDoubles>;

/// Most cells of a study have the same count, so the last answer is remembered.
double critical_t(std::size_t count) {
  thread_local std::size_t last_count = 0;
  thread_local double last_answer = 0;
  if (count != last_count) {
    last_answer = quantile(StudentT(static_cast<double>(count - 1)), 1 - significance / 2);
    last_count = count;
  }
  return last_answer;
}

}  // namespace

double Estimate::sd() const {
  if (count_ < 2) return missing;
  const auto n = static_cast<double>(count_);
  const double spread = std::sqrt(std::max(0.0, squares_ - sum_ * sum_ / n) / (n - 1));
  return spread <= 1e-13 * std::abs(mean()) ? 0 : spread;
}

double Estimate::margin() const {
  if (count_ < 2 || !has_interval_) return missing;
  return critical_t(count_) * sd() / std::sqrt(static_cast<double>(count_));
}

// If k trials differ by the same amount and the rest not at all, Σ|d| / (Σd² / Σ|d|) is k. Rows
// that nearly always agree may yet part widely in a trial not seen, so a trial counts in full only
// if it differs by as much as the scores vary.
bool Estimate::rests_on_few(double spread) const {
  if (count_ < 2 || magnitudes_ == 0) return false;
  const auto n = static_cast<double>(count_);
  const double typical = (squares_ + origin_ * (2 * sum_ + n * origin_)) / magnitudes_;
  return magnitudes_ / std::fmax(typical, spread) < std::min(30.0, n / 8);
}

double Estimate::effect_size() const { return sd() > 0 ? mean() / sd() : missing; }

double Estimate::p_value() const {
  if (count_ < 2 || !std::isfinite(mean())) return missing;
  const auto n = static_cast<double>(count_);
  if (sd() == 0) return mean() == 0 ? 1 : std::exp2(1 - n);
  return 2 * cdf(StudentT(n - 1), -std::abs(effect_size()) * std::sqrt(n));
}

std::optional<double> Estimate::count_to_detect(double alpha) const {
  constexpr double power = 0.8;
  if (count_ < 2 || mean() == 0 || !std::isfinite(mean())) return std::nullopt;
  const auto at_least = static_cast<double>(count_ + 1);
  if (sd() == 0) return std::max(at_least, std::floor(2 - std::log2(alpha)));
  const double z = quantile(math::normal(), 1 - alpha / 2);
  // The normal approximation, with Guenther's correction for an estimated sd.
  const double needed = std::pow((z + quantile(math::normal(), power)) / effect_size(), 2);
  return std::max(at_least, std::ceil(needed + z * z / 2));
}

std::vector<double> holm(std::span<const double> p_values) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < p_values.size(); ++i) {
    if (!std::isnan(p_values[i])) order.push_back(i);
  }
  std::ranges::sort(order, {}, [&](std::size_t i) { return p_values[i]; });

  std::vector<double> adjusted(p_values.size(), missing);
  auto tests_left = static_cast<double>(order.size());
  double floor = 0;
  for (const std::size_t i : order) {
    floor = adjusted[i] = std::clamp(p_values[i] * tests_left--, floor, 1.0);
  }
  return adjusted;
}

}  // namespace sortie
