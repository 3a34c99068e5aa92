// The metrics of a raster scan: what it spent, how diverse and how representative its samples are
// (Foil and Wettergreen, section V), and how good a map it leaves.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "sim/metric.hpp"
#include "sim/numerics/batch.hpp"
#include "sim/numerics/cone.hpp"
#include "sim/numerics/entropy.hpp"
#include "sim/raster/record.hpp"

namespace sortie {
namespace {

/// Of the sampled points' true spectra, since noise in their readings would pass for variety.
double final_entropy(const RasterRecord& record) {
  const Spectra truth = record.raster().spectra();
  RunningEntropy running(truth.channels);
  for (const Pick& pick : record.picks) running.add(truth[pick.point]);
  return running.entropy();
}

/// The largest entropy of any first two or more samples. With fewer, it is the entropy itself.
double peak_entropy(const RasterRecord& record) {
  const Spectra truth = record.raster().spectra();
  RunningEntropy running(truth.channels);
  double peak = running.entropy();
  for (const Pick& pick : record.picks) {
    running.add(truth[pick.point]);
    peak = std::max(peak, running.entropy());
  }
  return peak;
}

/// In scan order, so that the order of picking cannot touch a result's last digit.
std::vector<std::size_t> sampled_points(const RasterRecord& record) {
  std::vector<std::size_t> points;
  points.reserve(record.picks.size());
  for (const Pick& pick : record.picks) points.push_back(pick.point);
  std::sort(points.begin(), points.end());
  return points;
}

/// Equations 12 and 13, averaged over the unsampled points. Noisy readings span a wider cone than
/// the rock does, so they only choose the weights, and the true spectra are mixed.
double mean_residual(const Measurements& measurements, const std::vector<std::size_t>& sampled) {
  const Spectra truth = measurements.raster().spectra();
  if (sampled.size() == truth.size()) return 0;
  std::vector<double> readings;
  std::vector<double> samples;
  for (const std::size_t point : sampled) {
    measurements.read(point, readings);
    samples.insert(samples.end(), truth[point].begin(), truth[point].end());
  }
  std::vector<double> distances =
      readings == samples
          ? cone_distances({samples, truth.channels}, truth)
          : mixture_distances({readings, truth.channels}, {samples, truth.channels}, truth);
  for (const std::size_t point : sampled) distances[point] = 0;
  return std::accumulate(distances.begin(), distances.end(), 0.0) /
         static_cast<double>(truth.size() - sampled.size());
}

double reconstruction_error(const RasterRecord& record) {
  const std::vector<std::size_t> sampled = sampled_points(record);
  KnownErrors none;
  KnownErrors& known = record.known_errors != nullptr ? *record.known_errors : none;
  if (const auto found = known.find(sampled); found != known.end()) return found->second;
  const double error = mean_residual(*record.measurements, sampled);
  known.emplace(sampled, error);
  return error;
}

double sum_in_batches(std::span<const double> values) {
  DoubleBatch sums{};
  for (; values.size() >= doubles_per_batch; values = values.subspan(doubles_per_batch))
    sums += load_batch(values.data());
  return std::accumulate(values.begin(), values.end(), sum_of(sums));
}

double map_error(const RasterRecord& record) {
  const Spectra truth = record.raster().spectra();
  double sum = 0;
  for (std::size_t k = 0; k < record.picks.size(); ++k) {
    sum += misfit(record.readings()[k], truth[record.picks[k].point]);
  }
  // The quick scan stands for each run of points between samples.
  std::vector<std::size_t> ends = sampled_points(record);
  ends.push_back(truth.size());
  const double* const quick = record.measurements->quick_misfits().data();
  std::size_t first = 0;
  for (const std::size_t end : ends) {
    sum += sum_in_batches({quick + first, quick + end});
    first = end + 1;
  }
  return std::sqrt(sum / static_cast<double>(truth.values.size()));
}

using Register = RegisterMetric<RasterRecord>;

const Register registered[] = {
    {Column{"samples"}.in_words("samples taken"), "Long dwells taken.",
     [](const RasterRecord& record) { return record.picks.size(); }},
    {{"time_used", "s"},
     "Time spent on the quick scan and the long dwells.",
     [](const RasterRecord& record) { return to_seconds(record.time_used); }},
    {Column{"points"}.in_words("points scanned"), "Points scanned.",
     [](const RasterRecord& record) { return record.points_scanned; }},
    {{"forced_samples"},
     "Samples that spend_budget took at the end of a stream.",
     [](const RasterRecord& record) {
       return std::count_if(record.picks.begin(), record.picks.end(),
                            [](const Pick& pick) { return pick.forced; });
     }},
    {Column{"entropy", "nats", Better::higher, true}.in_words("entropy of the samples"),
     "How varied the sampled points are: the Gaussian entropy of their true spectra.",
     final_entropy},
    {{"peak_entropy", "nats", Better::higher},
     "The highest entropy that the samples reached on the way.",
     peak_entropy},
    {{"reconstruction_error", "counts", Better::lower},
     "How far the mean unsampled point is from the nearest mixture of the samples.",
     reconstruction_error},
    {Column{"map_error", "", Better::lower}.in_words("map error over counting noise"),
     "The RMS error of the quick map with the samples filled in, in units of counting noise.",
     map_error},
};

}  // namespace
}  // namespace sortie
