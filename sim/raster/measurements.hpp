// What an instrument would read from a raster in one trial: a quick scan of every point, and a long
// dwell at any. All the policies of the trial share them.
//
// Counting for a fraction f of the time that the raster's counts Y took reads Poisson(fY) / f. A
// raster without `file_dwell` is itself the long dwell, as in Foil and Wettergreen.
#pragma once

#include <memory>
#include <vector>

#include "sim/random.hpp"
#include "sim/raster/plan.hpp"
#include "sim/raster/raster.hpp"

namespace sortie {

/// ρ: the quick dwell as a fraction of the time that the raster's counts took.
double dwell_ratio(const ScanOptions& options, const Raster& raster);

/// Σ (M − Y)² / (Y + 1): how far a reading M is from the truth Y, against counting noise.
double misfit(Spectrum reading, Spectrum truth);

class Measurements {
 public:
  /// Draws the quick scan.
  Measurements(std::shared_ptr<const Raster> raster, const ScanOptions& options, Trial trial);

  const Raster& raster() const { return *raster_; }
  Trial trial() const { return trial_; }
  Spectra quick_scan() const { return {quick_scan_, raster_->channels.size()}; }
  /// The `misfit` of each point's quick reading.
  std::span<const double> quick_misfits() const { return quick_misfits_; }

  /// Appends a point's long-dwell reading, which is the same whoever asks, and whenever.
  void read(std::size_t point, std::vector<double>& readings) const;

 private:
  std::shared_ptr<const Raster> raster_;
  Ticks long_dwell_;
  Trial trial_;
  std::vector<double> quick_scan_;
  std::vector<double> quick_misfits_;
};

}  // namespace sortie
