// The real long dwells of a scan, taken or pending, and how their counts compare with the quick
// scan's.
#pragma once

#include <map>

#include "scenarios/worlds/given_reading.hpp"
#include "scenarios/worlds/raster_simulator.hpp"

namespace sortie {

/// A simulated scan has been scaled up to the counts of a longer dwell, as have its readings. A
/// real one holds the photons as counted, and its readings hold more of them. It tells which these
/// are.
class LongDwells {
 public:
  /// Both must outlive it.
  LongDwells(const RasterSetup& setup, const Raster& scan);

  /// ρ, for the policy.
  double dwell_ratio() const { return dwell_ratio_; }
  /// By which readings are multiplied, to match the quick scan.
  double scale() const;

  /// In the order in which they were picked or told of.
  const std::vector<std::size_t>& points() const { return points_; }
  bool has(std::size_t point) const { return readings_.contains(point); }
  bool is_pending(std::size_t point) const { return readings_.at(point).empty(); }
  /// On the quick scan's scale. A pending one is expected to be the quick spectrum.
  std::vector<double> reading(std::size_t point) const;

  void add_pending(std::size_t point);
  /// Returns its point. Throws an InputError, having changed nothing.
  std::size_t add(const GivenReading& given);

 private:
  std::size_t find_point(const GivenReading& given) const;
  std::size_t point_at(Position at) const;
  std::vector<double> read_spectrum(const GivenReading& given) const;

  const RasterSetup& setup_;
  const Raster& scan_;
  double dwell_ratio_;
  double counted_scale_ = 1;  ///< If the readings are photons as counted.
  std::vector<std::size_t> points_;
  std::map<std::size_t, std::vector<double>> readings_;
  // The counts of all points that have a reading.
  double quick_total_ = 0;
  double long_total_ = 0;
};

}  // namespace sortie
