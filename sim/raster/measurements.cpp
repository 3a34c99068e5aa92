#include "sim/raster/measurements.hpp"

#include <boost/random/poisson_distribution.hpp>

#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

/// Beyond this many counts the sampler loses its digits, and the noise is a millionth of the value.
constexpr double noiseless_counts = 1e12;

double ratio(Ticks a, Ticks b) {
  return static_cast<double>(a.count()) / static_cast<double>(b.count());
}

/// Appends what `dwell` would read, scaled back to the time in which `counts` are expected.
void count_photons(Spectrum counts, Ticks counts_dwell, Ticks dwell, RandomStream& random,
                   std::vector<double>& readings) {
  const double fraction = ratio(dwell, counts_dwell);
  const double scale = ratio(counts_dwell, dwell);
  for (const double count : counts) {
    const double mean = fraction * count;
    if (mean == 0 || mean > noiseless_counts) {
      readings.push_back(count);
    } else {
      const std::int64_t photons = boost::random::poisson_distribution<std::int64_t>(mean)(random);
      readings.push_back(scale * static_cast<double>(photons));
    }
  }
}

}  // namespace

double dwell_ratio(const ScanOptions& options, const Raster& raster) {
  return ratio(options.quick_dwell, raster.file_dwell.value_or(options.long_dwell));
}

double misfit(Spectrum reading, Spectrum truth) {
  double sum = 0;
  for (std::size_t c = 0; c < truth.size(); ++c)
    sum += (reading[c] - truth[c]) * (reading[c] - truth[c]) / (truth[c] + 1);
  return sum;
}

Measurements::Measurements(std::shared_ptr<const Raster> raster, const ScanOptions& options,
                           Trial trial)
    : raster_(std::move(raster)), long_dwell_(options.long_dwell), trial_(trial) {
  const Spectra truth = raster_->spectra();
  RandomStream random(trial, Purpose("raster").of("quick scan"));
  quick_scan_.reserve(truth.values.size());
  quick_misfits_.reserve(truth.size());
  for (std::size_t point = 0, points = truth.size(); point < points; ++point) {
    throw_if_interrupted();
    count_photons(truth[point], raster_->file_dwell.value_or(long_dwell_), options.quick_dwell,
                  random, quick_scan_);
    quick_misfits_.push_back(misfit(quick_scan()[point], truth[point]));
  }
}

void Measurements::read(std::size_t point, std::vector<double>& readings) const {
  const Spectrum truth = raster_->spectra()[point];
  if (raster_->file_dwell) {
    RandomStream random(trial_, Purpose("raster").of("long dwell"), point);
    count_photons(truth, *raster_->file_dwell, long_dwell_, random, readings);
  } else {
    readings.insert(readings.end(), truth.begin(), truth.end());
  }
}

}  // namespace sortie
