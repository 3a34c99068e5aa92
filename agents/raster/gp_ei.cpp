// Models the entropy reward with a Gaussian process over the quick spectra. It samples the point of
// highest expected improvement, which favours both a high reward and an uncertain one.
//
// "GP-EI" in Foil and Wettergreen, "Efficiently Sampling from Underlying Models", section IV-D.

#include "agents/models/raster/reward_surface.hpp"
#include "agents/raster/adaptive_pool.hpp"
#include "agents/raster/sources.hpp"

namespace sortie {
namespace {

class GpExpectedImprovement final : public AdaptivePoolPolicy {
 public:
  struct Options : SurfaceOptions {
    double xi = 0.01;

    void declare(Declarations& options) {
      options.add("xi", xi, "The margin that an improvement must pass; more explores more.")
          .between(0, 10);
      SurfaceOptions::declare(options);
    }
  };

  GpExpectedImprovement(const Options& options, const Briefing& briefing)
      : AdaptivePoolPolicy(briefing),
        xi_(options.xi),
        surface_(options, briefing.quick_scan, random_) {}

 private:
  Choice choose_next() override {
    surface_.fit(samples_);  // Equation 7 changes with every sample.
    const double incumbent = surface_.highest_mean(unsampled_).score;  // f(x⁺)
    // Equations 8 and 9.
    return surface_.highest(
        [&](double mean, double sd) { return expected_improvement(mean - incumbent - xi_, sd); },
        unsampled_);
  }

  double xi_;
  RewardSurface surface_;
};

const RegisterPolicy<GpExpectedImprovement> registered(
    {"gp-ei",
     "Samples the point of highest expected improvement in entropy, by a Gaussian process.",
     foil_and_wettergreen("section IV-D")});

}  // namespace
}  // namespace sortie
