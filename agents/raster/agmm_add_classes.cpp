// Samples the point that a mixture of the samples explains worst, as `agmm` does. A Dirichlet
// process prior decides whether each reading joins a class or starts one, so their number is not
// fixed.
//
// "AGMM-AddClasses" in Foil and Wettergreen, "Efficiently Sampling from Underlying Models", section
// IV-B.

#include <cmath>

#include "agents/models/raster/least_likely.hpp"
#include "agents/raster/adaptive_pool.hpp"
#include "agents/raster/sources.hpp"

namespace sortie {
namespace {

class AgmmAddClasses final : public AdaptivePoolPolicy {
 public:
  struct Options : NewClassOptions, VarianceFloor {
    bool estimate_alpha = false;
    double alpha_shape = 1;
    double alpha_rate = 1;

    void declare(Declarations& options) {
      NewClassOptions::declare(options);
      options.add("estimate_alpha", estimate_alpha,
                  "Replaces `alpha` with its MAP estimate from the classes found so far.");
      options.add("alpha_shape", alpha_shape, "The shape of the Gamma prior on alpha.").above(0);
      options.add("alpha_rate", alpha_rate, "The rate of the Gamma prior on alpha.").above(0);
      VarianceFloor::declare(options);
    }
  };

  AgmmAddClasses(const Options& options, const Briefing& briefing)
      : AdaptivePoolPolicy(briefing),
        options_(options),
        scan_(briefing.quick_scan),
        mixture_(scan_, options.variance_floor),
        search_(briefing.quick_scan) {}

 private:
  Choice choose_next() override { return search_.find(mixture_, unsampled_); }

  // The argmax of equation 3, without the divisor n − 1 + α that all its cases share.
  void update(Spectrum reading) override {
    const auto classes = mixture_.components();
    std::size_t likeliest = 0;
    double highest = -float_infinity;
    for (std::size_t c = 0; c < classes.size(); ++c) {
      const double joint = std::log(classes[c].members.count()) + mixture_.log_density(c, reading);
      if (joint <= highest) continue;
      highest = joint;
      likeliest = c;
    }
    if (!classes.empty() &&
        highest >= std::log(alpha()) + mixture_.log_prior_density(reading, options_)) {
      mixture_.join(likeliest, reading);
    } else {
      mixture_.start_component(reading);
    }
  }

  // With K classes among n earlier readings, the posterior of ln α peaks where
  // K + shape − 1 = α (rate + Σ 1 / (α + i)), for i = 1 … n − 1. The peak in α itself would be 0
  // while K = 1, and no second class could ever start.
  double alpha() const {
    if (!options_.estimate_alpha) return options_.alpha;
    const double classes =
        static_cast<double>(mixture_.components().size()) + options_.alpha_shape - 1;
    double estimate = 0;
    for (double previous = -1; estimate - previous > 1e-9 * estimate;) {
      double rate = options_.alpha_rate;
      for (std::size_t i = 1; i + 1 < samples_.count(); ++i)
        rate += 1 / (estimate + static_cast<double>(i));
      previous = estimate;
      estimate = classes / rate;
    }
    return estimate;
  }

  const Options& options_;
  Moments scan_;
  Mixture mixture_;
  LeastLikelySearch search_;
};

const RegisterPolicy<AgmmAddClasses> registered(
    {"agmm-add-classes", "As agmm, but a Dirichlet process prior decides when to add a class.",
     foil_and_wettergreen("section IV-B")});

}  // namespace
}  // namespace sortie
