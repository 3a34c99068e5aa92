// What a learner sees of a transect: how much it knows of the class before it, and what is left of
// its budgets. Action 1 samples.

#include <boost/container/small_vector.hpp>

#include "sim/learner.hpp"
#include "sim/transect/policy.hpp"

namespace sortie {
namespace {

class TransectLearner final : public TransectPolicy {
 public:
  using Options = LearnerOptions<TransectLearner>;
  static constexpr bool suspends = true;  ///< The course then keeps its place for a prefetch.

  static Spaces spaces(const Briefing& /*briefing*/) {
    return {{{"novelty"},
             {"success_rate"},
             {"share_of_encounters"},
             {"share_of_samples"},
             {"even_share"},
             {"class"},
             {"share_of_cost"},
             {"time_left"},
             {"samples_left"}},
            {2}};
  }

  TransectLearner(const Options& options, const Briefing& /*briefing*/)
      : learner_(options.source->make()) {}

  Decision decide(const Encounter& encounter, const Situation& situation) override {
    Counts& here = counts_of(encounter.class_id);
    ++here.encounters;
    ++all_.encounters;
    const double sampling = situation.sample_cost.count();
    float* next = learner_->observation.data();
    *next++ = ratio(1, here.samples + 1);
    *next++ = ratio(here.successes + 1, here.samples + 2);
    *next++ = ratio(here.encounters, all_.encounters);
    *next++ = ratio(here.samples, std::max(all_.samples, 1));
    *next++ = ratio(1, classes_.size());
    *next++ = ratio(1, encounter.class_id + 1);
    *next++ = ratio(sampling, std::max(sampling + situation.search_cost.count(), 1.0));
    *next++ = time_left_(situation.time_left.count());
    *next = samples_left_(situation.samples_left);
    learner_->act();
    return {learner_->action[0] == 1};
  }

  void learn(const Outcome& outcome) override {
    Counts& here = counts_of(outcome.class_id);
    ++here.samples;
    ++all_.samples;
    here.successes += outcome.success ? 1 : 0;
  }

 private:
  struct Counts {
    std::int32_t encounters = 0;
    std::int32_t samples = 0;
    std::int32_t successes = 0;
  };

  static float ratio(float part, float whole) { return part / whole; }

  Counts& counts_of(std::size_t class_id) {
    if (class_id >= classes_.size()) classes_.resize(class_id + 1);
    return classes_[class_id];
  }

  std::unique_ptr<Learner> learner_;
  boost::container::small_vector<Counts, 8> classes_;
  Counts all_;
  ShareLeft time_left_;
  ShareLeft samples_left_;
};

const RegisterLearner<TransectLearner> registered;

}  // namespace
}  // namespace sortie
