// Plans all its samples together, as the set of denoised spectra with the highest entropy. After
// each reading it revises the rest of the plan.
//
// Not in the paper. It maximises equation 11 of Foil and Wettergreen, "Efficiently Sampling from
// Underlying Models", over whole sets instead of one step at a time.

#include "agents/models/raster/denoiser.hpp"
#include "agents/models/raster/entropy_reward.hpp"
#include "agents/raster/planner.hpp"

namespace sortie {
namespace {

class EntropyPlanner final : public Planner {
 public:
  struct Options : VarianceFloor {
    std::size_t passes = 10;
    std::size_t revisions = 400;
    DenoiserOptions denoiser;

    void declare(Declarations& options) {
      options.add("passes", passes,
                  "The most passes over the first plan; it stops when one changes nothing.");
      options.add(
          "revisions", revisions,
          "The most slots that it chooses afresh between samples, shared evenly among them.");
      options.add("denoiser", denoiser, "How it estimates true counts from the quick scan.");
      VarianceFloor::declare(options);
    }
  };

  EntropyPlanner(const Options& options, const Briefing& briefing)
      : Planner(briefing.points, briefing.samples),
        options_(options),
        revisions_per_sample_(options.revisions / std::max<std::size_t>(briefing.samples, 1)),
        denoiser_(options.denoiser, briefing, briefing.channels.size()),
        set_(briefing.channels.size()) {
    denoiser_.add_all(briefing.quick_scan);
  }

 private:
  void improve() override {
    for (std::size_t pass = 0; pass < options_.passes; ++pass) {
      if (!exchange_all()) return;
    }
  }

  // The slot that adds least goes first. The ones that add most are often noise, and trying them
  // first would spend the budget on one substitute after another.
  Choice next_sample() override {
    Choice safest = exchange();
    for (std::size_t slot = 1; slot < std::min(slots(), revisions_per_sample_); ++slot) {
      const Choice choice = exchange();
      if (choice.score < safest.score) safest = choice;
    }
    return safest;
  }

  // As EntropyReward, but each planned point also brings the variance of its estimate. Without
  // that, a channel that is nearly all noise would seem to gain much from tiny differences.
  Choice best_addition(std::optional<std::size_t> /*incumbent*/) override {
    const auto size = static_cast<double>(set_.count() + 1);
    const auto estimates = static_cast<double>(slots() + 1);
    Standardiser others;
    for (std::size_t j = 0; j < set_.channels(); ++j) {
      others.add_channel(set_.mean()[j], size * (set_.variance(j) + options_.variance_floor) +
                                             estimates * denoiser_.error_variances()[j]);
    }
    return best_unsampled(denoiser_.estimates(), free_points(),
                          [&](PointBlock block) { return entropy_gain(others, block); });
  }

  void add_estimate(std::size_t point) override {
    set_.add(denoiser_.estimates().spectrum<double>(point));
  }
  void remove_estimate(std::size_t point) override {
    set_.remove(denoiser_.estimates().spectrum<double>(point));
  }
  void add_reading(const Reading& reading) override { set_.add(reading.spectrum); }

  const Options& options_;
  std::size_t revisions_per_sample_;
  Denoiser denoiser_;
  Moments set_;  ///< The readings and the plan.
};

const RegisterPolicy<EntropyPlanner> registered(
    {"entropy-planner", "Plans the set of samples with the highest entropy, on a denoised scan."});

}  // namespace
}  // namespace sortie
