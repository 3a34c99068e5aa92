// What a learner sees of a drill's site, for `sortie.gym`. Action 1 takes a core.

#include "sim/learner.hpp"

#include "mission.hpp"

namespace drills {
namespace {

class DrillLearner final : public DrillPolicy {
 public:
  using Options = LearnerOptions<DrillLearner>;

  static Spaces spaces(const Briefing& /*briefing*/) { return {{{"frost"}}, {2}}; }

  DrillLearner(const Options& options, const Briefing& /*briefing*/)
      : learner_(options.source->make()) {}

  Decision decide(const double& frost, const Situation& /*situation*/) override {
    learner_->observation[0] = static_cast<float>(frost);
    learner_->act();
    return {learner_->action[0] == 1};
  }

 private:
  std::unique_ptr<Learner> learner_;
};

const RegisterLearner<DrillLearner> learner;

}  // namespace
}  // namespace drills
