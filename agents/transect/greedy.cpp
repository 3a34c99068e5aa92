// Sample only the class that promises the most information. It ignores what searching costs, and
// how often each class turns up.
//
// Furlong and Dille, control 1.
#include "agents/models/transect/running_maximum.hpp"
#include "agents/transect/foraging.hpp"

namespace sortie {
namespace {

class Greedy final : public TransectPolicy {
 public:
  using Options = BeliefOptions;

  Greedy(const Options& options, const Briefing& /*briefing*/) : beliefs_(options) {}

  Decision decide(const Encounter& encounter, const Situation& /*situation*/) override {
    const double reward = beliefs_.meet(encounter).reward;
    if (rewards_.has(encounter.class_id)) return sample_if_at_least(reward, rewards_.maximum());
    rewards_.set(encounter.class_id, reward);
    return {true, reward};
  }

  void learn(const Outcome& outcome) override {
    const double reward = beliefs_.learn(outcome).reward;
    if (rewards_.has(outcome.class_id)) rewards_.set(outcome.class_id, reward);
  }

  std::optional<double> estimate(std::size_t class_id) const override {
    return beliefs_.estimate(class_id);
  }

 private:
  ClassBeliefs beliefs_;
  RunningMaximum rewards_;  ///< Of the classes met.
};

const RegisterPolicy<Greedy> registered({"greedy",
                                         "Samples a class when no other promises more information.",
                                         furlong_dille});

}  // namespace
}  // namespace sortie
