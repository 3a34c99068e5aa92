// Samples a point when any channel is several standard deviations from its mean over the scan so
// far. It learns nothing from its samples, so one large grain can take them all.
//
// "Sigma3" and "Sigma4" in Foil and Wettergreen, "Efficiently Sampling from Underlying Models",
// section V-B, after Thompson and others.

#include "agents/models/raster/scan_so_far.hpp"
#include "agents/raster/sources.hpp"

namespace sortie {
namespace {

/// In standard deviations, over the channels: of one spectrum, or of a block of them for pacing.
auto largest_deviation(const auto& spread, auto point, auto... floor) {
  auto largest = spread.squared_z(point, 0, floor...);
  for (std::size_t j = 1; j < point.size(); ++j)
    largest = larger(largest, spread.squared_z(point, j, floor...));
  return sqrt(largest);
}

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
    const double score = largest_deviation(past, cue.spectrum, options_.variance_floor);
    return scan_.decide(cue.spectrum, score, options_.threshold, situation, [&] {
      return [spread = past.standardiser(options_.variance_floor)](PointBlock block) {
        return largest_deviation(spread, block);
      };
    });
  }

 private:
  const Options& options_;
  ScanSoFar scan_;
};

const RegisterPolicy<Sigma> registered(
    {"sigma", "Samples a point when any channel is far from its running mean.",
     foil_and_wettergreen("section V-B")});

}  // namespace
}  // namespace sortie
