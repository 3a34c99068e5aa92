// Scores each denoised point by what it would add to the entropy of the final set of samples, with
// the scan so far standing in for the samples still to come. Pacing decides how high is high
// enough.
//
// Not in the paper. The entropy is equation 11 of Foil and Wettergreen, "Efficiently Sampling from
// Underlying Models".

#include <algorithm>
#include <cmath>

#include "agents/models/raster/denoiser.hpp"
#include "agents/models/raster/entropy_reward.hpp"
#include "agents/models/raster/pacing.hpp"

namespace sortie {
namespace {

class PacedEntropy final : public RasterStreamPolicy {
 public:
  struct Options : VarianceFloor {
    double future_spread = 0.1;
    double ample_share = 0.02;
    PacingOptions pacing;
    DenoiserOptions denoiser;

    // Entropy comes from rare grains. The filters have not seen those still to come, and hurrying
    // to keep up with the scan would leave no sample for them.
    Options() {
      denoiser.largest_step = 1;
      pacing.catch_up = 2;
    }

    void declare(Declarations& options) {
      options
          .add("future_spread", future_spread,
               "The variance that it counts on from later samples, as a multiple of the scan's.")
          .between(0, 1e6);
      options
          .add("ample_share", ample_share,
               "With samples for less than this share of the points, its eagerness falls, by half "
               "at most.")
          .between(1e-9, 1);
      options.add("pacing", pacing, "How it spreads its samples over the scan.");
      options.add("denoiser", denoiser, "How it estimates true counts from the quick scan.");
      VarianceFloor::declare(options);
    }
  };

  PacedEntropy(const Options& options, const Briefing& briefing)
      : options_(options),
        denoiser_(options.denoiser, briefing, briefing.channels.size()),
        pacing_(thrifty_pacing(options, briefing)),
        pacer_(pacing_, briefing),
        samples_(briefing.channels.size()),
        past_(briefing.channels.size()) {}

  Decision decide(const Cue& cue, const Situation& situation) override {
    const std::size_t left = pacer_.samples_left(situation);
    if (left == 0) return {false};
    if (denoiser_.add(cue.spectrum)) {
      past_ = Moments(past_.channels());
      pacer_.expire();
    }
    const auto score = [this](PointBlock block) {
      return final_set_ ? entropy_gain(*final_set_, block) : FloatBatch{};
    };
    if (pacer_.is_stale()) {
      const PointBlocks& estimates = denoiser_.estimates();
      while (past_.count() < estimates.points())
        past_.add(estimates.spectrum<double>(past_.count()));
      final_set_ = expected_final_set(static_cast<double>(left));
      pacer_.rescore(estimates, score);
    }
    return pacer_.decide(score_one(denoiser_.latest(), scratch_, score), situation);
  }

  void learn(const Reading& reading) override {
    samples_.add(reading.spectrum);
    pacer_.expire();
  }

 private:
  /// The edge of each new grain sets record after record. Scarce samples must outlast them.
  static PacingOptions thrifty_pacing(const Options& options, const Briefing& briefing) {
    const auto share = static_cast<double>(briefing.samples) / static_cast<double>(briefing.points);
    PacingOptions pacing = options.pacing;
    pacing.eagerness *= std::clamp(std::sqrt(share / options.ample_share), 0.5, 1.0);
    return pacing;
  }

  /// The mean μ and the sum of squares about it, of the n samples and b more points like the past.
  Standardiser expected_final_set(double b) const {
    const auto n = static_cast<double>(samples_.count());
    Standardiser set;
    for (std::size_t j = 0; j < past_.channels(); ++j) {
      const double mean = (n * samples_.mean()[j] + b * past_.mean()[j]) / (n + b);
      const double offset = samples_.mean()[j] - mean;
      const double later =
          options_.future_spread * past_.variance(j) + denoiser_.error_variances()[j];
      set.add_channel(
          mean, n * (samples_.variance(j) + offset * offset) + b * later + options_.variance_floor);
    }
    return set;
  }

  const Options& options_;
  Denoiser denoiser_;
  PacingOptions pacing_;
  Pacer pacer_;
  Moments samples_;
  Moments past_;
  std::optional<Standardiser> final_set_;  ///< None while the pacer only watches.
  std::vector<FloatBatch> scratch_;
};

const RegisterPolicy<PacedEntropy> registered(
    {"paced-entropy",
     "Paces its samples over the scan, taking the points that add the most entropy."});

}  // namespace
}  // namespace sortie
