// Spread samples evenly: sample a class when no other has had fewer. The paper asks that another
// has had more, which stalls for good at the first tie.
//
// Furlong and Dille, control 2.
#include "agents/models/transect/running_maximum.hpp"
#include "agents/transect/foraging.hpp"

namespace sortie {
namespace {

class Uniform final : public TransectPolicy {
 public:
  using Options = NoOptions;

  Uniform(const Options& /*options*/, const Briefing& /*briefing*/) { samples_.reserve(8); }

  Decision decide(const Encounter& encounter, const Situation& /*situation*/) override {
    const double samples = samples_of(encounter.class_id);
    if (negated_samples_.has(encounter.class_id)) {
      const double fewest = -negated_samples_.maximum();
      return {samples <= fewest, samples, fewest};
    }
    negated_samples_.set(encounter.class_id, -samples);
    return {true, samples};
  }

  void learn(const Outcome& outcome) override {
    const double samples = ++samples_of(outcome.class_id);
    if (negated_samples_.has(outcome.class_id)) negated_samples_.set(outcome.class_id, -samples);
  }

 private:
  double& samples_of(std::size_t class_id) {
    if (class_id >= samples_.size()) samples_.resize(class_id + 1);
    return samples_[class_id];
  }

  std::vector<double> samples_;
  RunningMaximum negated_samples_;  ///< Of the classes met.
};

const RegisterPolicy<Uniform> registered({"uniform",
                                          "Samples a class when no other has had fewer samples.",
                                          furlong_dille});

}  // namespace
}  // namespace sortie
