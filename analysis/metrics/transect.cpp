// The metrics of a transect mission, in the order of their columns.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "sim/metric.hpp"
#include "sim/numerics/hoeffding.hpp"
#include "sim/transect/record.hpp"

namespace sortie {
namespace {

double hoeffding_error(const TransectRecord& record) {
  if (record.truth.empty()) return missing;
  double sum = 0;
  for (std::size_t k = 0; k < record.truth.size(); ++k) {
    sum += record.weight(k) * relative_hoeffding_bound(record.samples_since_change[k]);
  }
  thread_local double delta = 0;
  thread_local double first_bound = 0;
  if (std::exchange(delta, record.hoeffding_delta) != record.hoeffding_delta)
    first_bound = hoeffding_bound(1, delta);
  return sum * first_bound;
}

/// p ln(p/q), which is 0 at p = 0. The floor keeps a policy that claims certainty comparable.
double relative_surprise(double p, double q) {
  return p > 0 ? p * std::log(p / std::max(q, 1e-12)) : 0;
}

/// Short missions end on the same few estimates again and again, so each thread keeps the latest.
class Divergences {
 public:
  double of(double truth, double estimate) {
    const auto bits =
        std::bit_cast<std::uint64_t>(estimate) + 3 * std::bit_cast<std::uint64_t>(truth);
    Known& known = known_[bits * 0x9e3779b97f4a7c15 >> (64 - slot_bits)];
    if (known.truth != truth || known.estimate != estimate) {
      known = {truth, estimate,
               relative_surprise(truth, estimate) + relative_surprise(1 - truth, 1 - estimate)};
    }
    return known.divergence;
  }

 private:
  static constexpr int slot_bits = 10;
  struct Known {
    double truth = 0;
    double estimate = 0;
    double divergence = 0;
  };

  std::array<Known, 1 << slot_bits> known_{};
};

double kl_error(const TransectRecord& record) {
  if (record.truth.empty()) return missing;
  thread_local Divergences divergences;
  double sum = 0;
  for (std::size_t k = 0; k < record.truth.size(); ++k) {
    sum += record.weight(k) * divergences.of(record.truth[k], record.estimates[k]);
  }
  return sum;
}

/// The mean squared error of a guess drawn evenly from 0 to 1.
double blind_square_error(double truth) { return 1.0 / 12 + std::pow(truth - 0.5, 2); }

/// A class with no sample counts as a blind guess, so that a lucky prior wins nothing.
double rmse(const TransectRecord& record) {
  if (record.truth.empty()) return missing;
  double sum = 0;
  double weight = 0;
  for (std::size_t k = 0; k < record.truth.size(); ++k) {
    const double truth = record.truth[k];
    sum +=
        record.weight(k) * (record.samples_taken[k] > 0 ? std::pow(record.estimates[k] - truth, 2)
                                                        : blind_square_error(truth));
    weight += record.weight(k);
  }
  return std::sqrt(sum / weight);
}

bool alarm_followed_change(const TransectRecord& record) {
  return record.alarms.size() > record.false_alarms;
}

double detected(const TransectRecord& record) {
  if (!record.first_change) return missing;
  return alarm_followed_change(record) ? 1 : 0;
}

double detection_delay(const TransectRecord& record) {
  if (!record.first_change) return missing;
  const Ticks end =
      alarm_followed_change(record) ? record.alarms[record.false_alarms] : record.scored_at;
  return end < *record.first_change ? missing : to_seconds(end - *record.first_change);
}

const RegisterMetric<TransectRecord> registered[] = {
    {Column{"samples"}.in_words("samples taken"), "Samples taken.",
     [](const TransectRecord& r) { return r.samples; }},
    {{"time_used", "s"},
     "Time spent.",
     [](const TransectRecord& r) { return to_seconds(r.time_used); }},
    {Column{"encounters"}.in_words("sites met"), "Sites met.",
     [](const TransectRecord& r) { return r.encounters; }},
    {Column{"hoeffding_error", "", Better::lower}.in_words("Hoeffding error bound"),
     "Hoeffding's bound on the error of each success rate, summed over all true classes.",
     hoeffding_error},
    {Column{"kl_error", "nats", Better::lower}.in_words("KL divergence"),
     "Kullback-Leibler divergence of the estimated success rates from the true ones, summed.",
     kl_error},
    {Column{"rmse", "", Better::lower}.in_words("RMS error"),
     "Root-mean-square error of the estimated success rates. A class with no sample counts as a "
     "blind guess.",
     rmse},
    {{"alarms"},
     "Changes that the policy claimed.",
     [](const TransectRecord& r) { return r.alarms.size(); }},
    {{"false_alarms", "", Better::lower},
     "Alarms before the first change.",
     [](const TransectRecord& r) { return r.false_alarms; }},
    {Column{"detected", "", Better::higher}.in_words("share of changes detected"),
     "1 if an alarm followed the first change. Empty if there was no change.", detected},
    {{"detection_delay", "s", Better::lower},
     "From the first change to the next alarm, or to the deadline if none came.",
     detection_delay},
};

}  // namespace
}  // namespace sortie
