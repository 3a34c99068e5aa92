// Smooths the entropy reward over similar quick spectra with a Gaussian process. It samples where
// the smoothed reward is highest.
//
// "GP-MaxMean" in Foil and Wettergreen, "Efficiently Sampling from Underlying Models", section
// IV-D.

#include "agents/models/raster/reward_surface.hpp"
#include "agents/raster/adaptive_pool.hpp"
#include "agents/raster/sources.hpp"

namespace sortie {
namespace {

class GpMaxMean final : public AdaptivePoolPolicy {
 public:
  using Options = SurfaceOptions;

  GpMaxMean(const Options& options, const Briefing& briefing)
      : AdaptivePoolPolicy(briefing), surface_(options, briefing.quick_scan, random_) {}

 private:
  Choice choose_next() override {
    surface_.fit(samples_);                    // Equation 7 changes with every sample.
    return surface_.highest_mean(unsampled_);  // Equation 10.
  }

  RewardSurface surface_;
};

const RegisterPolicy<GpMaxMean> registered(
    {"gp-max-mean", "Samples where a Gaussian process expects the most entropy.",
     foil_and_wettergreen("section IV-D")});

}  // namespace
}  // namespace sortie
