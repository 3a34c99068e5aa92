// Samples a point when any channel is several standard deviations from its mean over the scan so
// far. It learns nothing from its samples, so one large grain can take them all.
//
// "Sigma3" and "Sigma4" in Foil and Wettergreen, "Efficiently Sampling from Underlying Models",
// section V-B, after Thompson and others.

#include <algorithm>
#include <cmath>

#include "agents/models/raster/scan_so_far.hpp"
#include "agents/raster/sources.hpp"

namespace sortie {
namespace {

class Sigma final : public RasterStreamPolicy {
 public:
  struct Options : TriggerOptions {
    double threshold = 3;

    void declare(Declarations& options) {
      options.add("threshold", threshold, "It samples beyond this many standard deviations.")
          .at_least(0);
      TriggerOptions::declare(options);
    }
  };

  Sigma(const Options& options, const Briefing& briefing)
      : options_(options), scan_(options, briefing) {}

  Decision decide(const Cue& cue, const Situation& situation) override {
    const Moments& past = scan_.moments();
    double largest = 0;
    for (std::size_t j = 0; j < cue.spectrum.size(); ++j) {
      const double deviation = cue.spectrum[j] - past.mean()[j];
      largest =
          std::max(largest, deviation * deviation / (past.variance(j) + options_.variance_floor));
    }
    return scan_.decide(cue.spectrum, std::sqrt(largest), options_.threshold, situation, [&] {
      return LargestDeviation{past.standardiser(options_.variance_floor)};
    });
  }

 private:
  /// The same score for many points, which pacing needs.
  struct LargestDeviation {
    Standardiser spread;

    FloatBatch operator()(PointBlock block) const {
      FloatBatch largest = {};
      for (std::size_t j = 0; j < block.size(); ++j) {
        const FloatBatch z = spread.z_score(block, j);
        largest = larger(largest, larger(z, -z));
      }
      return largest;
    }
  };

  const Options& options_;
  ScanSoFar scan_;
};

const RegisterPolicy<Sigma> registration(
    {"sigma", "Samples a point when any channel is far from its running mean.",
     foil_and_wettergreen("section V-B")});

}  // namespace
}  // namespace sortie
