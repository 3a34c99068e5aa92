// What `sortie conform` tries on a drill's policy: a row of sites, with no mission around it.
#include "mission.hpp"
#include "scenarios/conformance/policy_recorder.hpp"

namespace drills {
namespace {

class RowOfSites final : public ConformanceCase {
 public:
  RowOfSites(const Component& maker, std::string description, int sites, std::int64_t samples)
      : ConformanceCase(std::move(description)),
        maker_(dynamic_cast<const PolicyMaker<DrillPolicy>&>(maker)),
        sites_(sites),
        samples_(samples) {}

  Transcript run(std::uint32_t trial, Feedback feedback) const override {
    RandomStream random({0, trial}, Purpose("sites"));
    PolicyRecorder<DrillPolicy> policy(maker_.make({}), feedback,
                                       {std::identity(), [](std::size_t) { return 0.5; }});
    Budget budget(unlimited_time, samples_);
    for (int site = 0; site < sites_ && budget.has_samples(); ++site) {
      const double frost = random.uniform();
      if (!policy.decide(frost, budget.situation({}, Ticks(1), Ticks(1))).sample) continue;
      budget.take_sample();
      policy.learn(frost);
    }
    return policy.transcript;
  }

 private:
  const PolicyMaker<DrillPolicy>& maker_;
  int sites_;
  std::int64_t samples_;
};

const RegisterConformanceCases registered(DrillPolicy::family, [](const Component& maker) {
  ConformanceCases cases;
  cases.ordinary.push_back(std::make_unique<RowOfSites>(maker, "50 sites", 50, unlimited_samples));
  cases.tight_budgets.push_back(std::make_unique<RowOfSites>(maker, "room for one core", 50, 1));
  cases.odd_worlds.push_back(std::make_unique<RowOfSites>(maker, "no sites", 0, 1));
  cases.has_unpaid_truth = false;
  return cases;
});

}  // namespace
}  // namespace drills
