// Stop when this site pays better, per unit of time, than an average one would after the search for
// it. This is Charnov's marginal value theorem with information as the food.
//
// Furlong and Dille, Algorithm 1.
#include "agents/transect/foraging.hpp"

namespace sortie {
namespace {

class Foraging final : public TransectPolicy {
 public:
  using Options = BeliefOptions;

  Foraging(const Options& options, const Briefing& /*briefing*/) : beliefs_(options) {}

  Decision decide(const Encounter& encounter, const Situation& situation) override {
    return forage(beliefs_, encounter, situation);
  }

  void learn(const Outcome& outcome) override { beliefs_.learn(outcome); }

  std::optional<double> estimate(std::size_t class_id) const override {
    return beliefs_.estimate(class_id);
  }

 private:
  ClassBeliefs beliefs_;
};

const RegisterPolicy<Foraging> registered(
    {"foraging", "Samples when that yields information faster than searching on would.",
     furlong_dille});

}  // namespace
}  // namespace sortie
