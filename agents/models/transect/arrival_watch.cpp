#include "agents/models/transect/arrival_watch.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sortie {
namespace {

constexpr std::size_t tests_per_window = 10;

double observed_log_ratio(double observed, double expected) {
  return observed > 0 ? observed * std::log(observed / expected) : 0;
}

/// Wilson and Hilferty's normal approximation to a χ² value.
double normal_score(double chi_squared, double degrees) {
  const double variance = 2 / (9 * degrees);
  return (std::cbrt(chi_squared / degrees) - (1 - variance)) / std::sqrt(variance);
}

}  // namespace

void ArrivalOptions::declare(Declarations& options) {
  options.add("watch_arrivals", watch_arrivals, "Also raise an alarm when arrival rates change.");
  options.add("arrival_window", arrival_window, "The latest encounters, tested against the rest.")
      .between(10, 1e6);
  options
      .add("arrival_threshold", arrival_threshold, "Evidence for that alarm, in standard scores.")
      .above(0);
}

void ArrivalWatch::clear() {
  window_.clear();
  counts_.clear();
  encounters_ = repeats_ = 0;
}

bool ArrivalWatch::observe(std::size_t class_id) {
  const std::size_t size = options_.arrival_window;
  if (class_id >= counts_.size()) counts_.resize(class_id + 1);
  if (encounters_ > 0 && window_[(encounters_ - 1) % size] == class_id) ++repeats_;
  if (window_.size() < size) {
    window_.push_back(class_id);
  } else {
    Counts& leaving = counts_[std::exchange(window_[encounters_ % size], class_id)];
    --leaving.recent;
    ++leaving.earlier;
  }
  ++counts_[class_id].recent;
  ++encounters_;

  const bool is_due = encounters_ > size + size / 2 && encounters_ % (size / tests_per_window) == 0;
  if (!is_due || evidence() <= options_.arrival_threshold) return false;
  clear();
  return true;
}

double ArrivalWatch::evidence() const {
  const auto total = static_cast<double>(encounters_);
  const auto recent = static_cast<double>(window_.size());
  const double earlier = total - recent;
  double g = 0;
  double classes = 0;
  double chance_repeats = 0;
  for (const Counts& count : counts_) {
    const double share = (count.earlier + count.recent) / total;
    g += 2 * (observed_log_ratio(count.earlier, share * earlier) +
              observed_log_ratio(count.recent, share * recent));
    classes += share > 0 ? 1 : 0;
    chance_repeats += std::pow(count.earlier, 2) / earlier + std::pow(count.recent, 2) / recent;
  }
  if (classes < 2) return 0;
  // If a site repeats the last class with probability r beyond chance, counts vary
  // (1 + r) / (1 − r) times as much as independent ones.
  const double r = std::max(0.0, static_cast<double>(repeats_) - chance_repeats) /
                   std::max(1.0, total - chance_repeats);
  return normal_score(g * (1 - r) / (1 + r), classes - 1);
}

}  // namespace sortie
