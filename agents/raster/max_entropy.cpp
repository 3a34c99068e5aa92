// Samples the point whose quick spectrum would raise the entropy of the samples the most. It trusts
// the quick scan, so heavy noise draws it to points that only look unusual.
//
// "Max Entropy" in Foil and Wettergreen, "Efficiently Sampling from Underlying Models", section
// V-A.

#include "agents/models/raster/entropy_reward.hpp"
#include "agents/raster/adaptive_pool.hpp"
#include "agents/raster/sources.hpp"

namespace sortie {
namespace {

class MaxEntropy final : public AdaptivePoolPolicy {
 public:
  using Options = VarianceFloor;

  MaxEntropy(const Options& options, const Briefing& briefing)
      : AdaptivePoolPolicy(briefing), options_(options), scan_(briefing.quick_scan) {}

 private:
  // Equation 7: argmax H(X ∪ x).
  Choice choose_next() override {
    const EntropyReward reward(samples_, options_.variance_floor);
    const Choice best = best_unsampled(scan_, unsampled_, reward);
    return {best.point, reward.base() + best.score};
  }

  const Options& options_;
  PointBlocks scan_;
};

const RegisterPolicy<MaxEntropy> registered(
    {"max-entropy", "Samples the point whose quick spectrum adds the most entropy.",
     foil_and_wettergreen("section V-A")});

}  // namespace
}  // namespace sortie
