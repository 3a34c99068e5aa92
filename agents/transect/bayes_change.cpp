// Forage, and keep a posterior over when the success rates last changed. All classes add to the
// evidence for one change, so the alarm comes early; each class decides for itself whether it was
// touched, so good samples are not thrown away.
//
// It extends Adams and MacKay, "Bayesian Online Changepoint Detection" (2007), to many classes.
#include "agents/models/transect/arrival_watch.hpp"
#include "agents/models/transect/change_posterior.hpp"
#include "agents/transect/foraging.hpp"

namespace sortie {
namespace {

class BayesChange final : public TransectPolicy {
 public:
  struct Options {
    double threshold = 0.5;
    ChangeOptions changes;
    BeliefOptions beliefs;
    ArrivalOptions arrivals;

    void declare(Declarations& options) {
      options.add("threshold", threshold, "The probability of a change that raises an alarm.")
          .above(0)
          .at_most(0.999999);
      changes.declare(options);
      beliefs.declare(options);
      arrivals.declare(options);
    }

    void prepare() { beliefs.prepare(); }
  };

  BayesChange(const Options& options, const Briefing& /*briefing*/)
      : options_(options),
        beliefs_(options.beliefs),
        changes_(options.changes, options.beliefs.prior),
        arrivals_(options.arrivals) {}

  Decision decide(const Encounter& encounter, const Situation& situation) override {
    if (arrivals_.sees_change(encounter.class_id)) {
      raise_alarm({beliefs_.estimates()});
      beliefs_.forget_encounters();
    }
    return forage(beliefs_, encounter, situation);
  }

  void learn(const Outcome& outcome) override {
    changes_.observe(outcome.class_id, outcome.success);
    if (changes_.change_probability() > options_.threshold) [[unlikely]] {
      raise_alarm({changes_.accept_change()});
      beliefs_.forget_all();
      arrivals_.clear();
    }
    beliefs_.learn(outcome);
  }

  std::optional<double> estimate(std::size_t class_id) const override {
    return changes_.estimate(class_id);
  }

 private:
  const Options& options_;
  ClassBeliefs beliefs_;  ///< Since the last alarm; they only steer the sampling.
  ChangePosterior changes_;
  ArrivalWatch arrivals_;
};

const RegisterPolicy<BayesChange> registered(
    {"bayes-change", "Forages, and infers when rates changed and which classes were touched.",
     "Adams and MacKay, \"Bayesian Online Changepoint Detection\", arXiv:0710.3742"});

}  // namespace
}  // namespace sortie
