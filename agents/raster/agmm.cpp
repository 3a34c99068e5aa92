// Describes the samples with a few loose Gaussians, merging the closest two when there are too
// many. It samples the point that this mixture explains worst.
//
// "AGMM" in Foil and Wettergreen, "Efficiently Sampling from Underlying Models", section IV-A.

#include "agents/models/raster/least_likely.hpp"
#include "agents/raster/adaptive_pool.hpp"
#include "agents/raster/sources.hpp"

namespace sortie {
namespace {

class Agmm final : public AdaptivePoolPolicy {
 public:
  struct Options : MergeOptions, VarianceFloor {
    void declare(Declarations& options) {
      MergeOptions::declare(options);
      VarianceFloor::declare(options);
    }
  };

  Agmm(const Options& options, const Briefing& briefing)
      : AdaptivePoolPolicy(briefing),
        options_(options),
        scan_(briefing.quick_scan),
        mixture_(scan_, options.variance_floor),
        least_likely_(briefing.quick_scan) {}

 private:
  Choice choose_next() override { return least_likely_.find(mixture_, unsampled_); }
  void update(Spectrum reading) override { mixture_.add_and_merge(reading, options_); }

  const Options& options_;
  Moments scan_;
  Mixture mixture_;
  LeastLikelySearch least_likely_;
};

const RegisterPolicy<Agmm> registered(
    {"agmm", "Samples the point least likely under a Gaussian mixture of the samples so far.",
     foil_and_wettergreen("section IV-A")});

}  // namespace
}  // namespace sortie
