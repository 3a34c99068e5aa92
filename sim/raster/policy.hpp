// The two shapes of raster policy. A pool policy sees the whole quick scan and picks points to go
// back to. A stream policy decides at each point as the scan passes over it.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "sim/policy.hpp"
#include "sim/random.hpp"
#include "sim/raster/raster.hpp"

namespace sortie {

/// What a raster policy is told. The views last for the whole mission.
struct RasterBriefing {
  std::span<const std::string> channels;
  std::size_t points;                   ///< N
  std::span<const Position> positions;  ///< Empty if the raster has none.
  std::size_t samples;                  ///< B: the samples that the budgets allow, at most N.
  double dwell_ratio;                   ///< ρ: a quick value is Poisson(ρY) / ρ.
  Spectra quick_scan;  ///< C. Empty in stream mode, and when options are only being checked.
  RandomStream random;
  std::size_t most_points = points;  ///< In any trial.
};

/// A point with its quick spectrum as a cue, or with its long-dwell spectrum as a reading. The view
/// lasts for the call only.
struct PointSpectrum {
  std::size_t point;
  Spectrum spectrum;
};

/// The score only explains the choice in a trace.
struct Choice {
  std::size_t point;
  double score = missing;
};

class PoolPolicy {
 public:
  static constexpr const char* family = "pool";
  using Interface = PoolPolicy;
  using Briefing = RasterBriefing;
  using Reading = PointSpectrum;
  template <class P>
  using Maker = MakerOf<P>;

  virtual ~PoolPolicy() = default;

  /// A point whose reading it has not yet learnt. One is always left when this is called.
  virtual Choice choose(const Situation& situation) = 0;

  /// The reading of the point chosen, or of one that somebody else sampled.
  virtual void learn(const Reading& reading) = 0;
};

class RasterStreamPolicy : public StreamPolicy<PointSpectrum, PointSpectrum> {
 public:
  static constexpr const char* family = "stream";
  using Interface = RasterStreamPolicy;
  using Briefing = RasterBriefing;
  template <class P>
  using Maker = MakerOf<P>;
};

}  // namespace sortie
