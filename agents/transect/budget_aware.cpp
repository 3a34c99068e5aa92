// Spend what is left of the budget on the classes whose Hoeffding bound falls most. Far from the
// end, pass a site if waiting for a less sampled class repays the search. Near the end, plan
// exactly. Some chance is always kept for a class that has not been met yet.
#include <algorithm>

#include "agents/models/transect/look_ahead.hpp"
#include "sim/transect/policy.hpp"

namespace sortie {
namespace {

class BudgetAware final : public TransectPolicy {
 public:
  struct Options {
    double expected_classes = 2;
    double eagerness = 1.8;
    double patience = 20;
    int most_states = 300;

    void declare(Declarations& options) {
      options.add("expected_classes", expected_classes, "Prior mean of the number of classes.")
          .between(1, 1000);
      options.add("eagerness", eagerness, "How much a sample now outweighs a better one later.")
          .above(0);
      options.add("patience", patience, "Under a sample budget, sites worth passing per sample.")
          .at_least(0);
      options.add("most_states", most_states, "The largest plan that is solved exactly.")
          .between(0, 100'000);
    }
  };

  BudgetAware(const Options& options, const Briefing& /*briefing*/) : options_(options) {}

  Decision decide(const Encounter& encounter, const Situation& situation) override {
    Class& met = at(encounter.class_id);
    ++met.encounters;
    ++encounters_;
    if (met.samples == 0) return {true, met.gain};

    const double unseen = chance_of_unseen_class();
    if (LookAhead::is_short(situation, classes_.size() + 1, options_.most_states)) {
      return plan(encounter, situation, unseen);
    }
    const double cycle = to_seconds(situation.sample_cost + situation.search_cost);
    const bool time_binds =
        situation.time_left != unlimited_time &&
        to_seconds(situation.time_left) < static_cast<double>(situation.samples_left) * cycle;
    return time_binds ? weigh_time(met, situation, unseen) : weigh_samples(met, situation, unseen);
  }

  void learn(const Outcome& outcome) override {
    Class& sampled = at(outcome.class_id);
    sampled.gain = hoeffding_gain(++sampled.samples);
  }

 private:
  struct Class {
    double encounters = 0;            ///< N_j
    std::int64_t samples = 0;         ///< n_j
    double gain = hoeffding_gain(0);  ///< g(n_j)
  };

  Class& at(std::size_t class_id) {
    if (class_id >= classes_.size()) classes_.resize(class_id + 1);
    return classes_[class_id];
  }

  /// q = Σ W_K (K − d)/(K + N) ÷ Σ W_K, where W_K is the posterior of K classes after meeting d in
  /// N encounters, for K − 1 ~ Poisson and arrival rates uniform on the simplex.
  double chance_of_unseen_class() const {
    const auto d = static_cast<double>(classes_.size());
    double weight = 1;
    double total = 1;
    double unseen = 0;
    for (int more = 1; more <= 50 && weight > 1e-3 * total; ++more) {
      const double k = d + more;
      weight *= (options_.expected_classes - 1) * k / (more * (k - 1 + encounters_));
      total += weight;
      unseen += weight * more / (k + encounters_);
    }
    return unseen / total;
  }

  /// Calls `visit(p_j, class)` for each known class, with p_j = (1 − q)(N_j + 1)/(N + d), and then
  /// for one unseen class, with p = q.
  template <class Visit>
  void for_each_prospect(double unseen, Visit visit) const {
    const double scale = (1 - unseen) / (encounters_ + static_cast<double>(classes_.size()));
    for (const Class& known : classes_) visit(scale * (known.encounters + 1), known);
    visit(unseen, Class{});
  }

  Decision plan(Encounter encounter, const Situation& situation, double unseen) {
    prospects_.clear();
    for_each_prospect(unseen,
                      [&](double p, const Class& j) { prospects_.push_back({p, j.samples}); });
    const LookAhead::Gains gains = look_ahead_.solve(situation, prospects_, encounter.class_id);
    return sample_if_at_least(gains.if_sampled, gains.if_passed - 1e-12);
  }

  /// Samples if eagerness × c g(n_k) ≥ s Σ p_j max(0, g(n_j) − g(n_k)).
  Decision weigh_time(const Class& met, const Situation& situation, double unseen) const {
    double better = 0;
    for_each_prospect(
        unseen, [&](double p, const Class& j) { better += p * std::max(0.0, j.gain - met.gain); });
    const double price = to_seconds(situation.sample_cost) / to_seconds(situation.search_cost);
    return sample_if_at_least(met.gain, price * better / options_.eagerness);
  }

  /// Samples unless the less sampled classes can use up the samples that are left.
  Decision weigh_samples(const Class& met, const Situation& situation, double unseen) const {
    const auto left = static_cast<double>(situation.samples_left);
    const double spare_time =
        to_seconds(situation.time_left) - left * to_seconds(situation.sample_cost);
    double sites = options_.patience * left;
    if (situation.time_left != unlimited_time) {
      sites = std::min(sites, spare_time / to_seconds(situation.search_cost));
    }
    double owed = 0;
    for_each_prospect(unseen, [&](double p, const Class& j) {
      owed += std::clamp(static_cast<double>(met.samples - j.samples), 0.0, p * sites);
    });
    return sample_if_above(left, owed);
  }

  const Options& options_;
  std::vector<Class> classes_;
  double encounters_ = 0;  ///< N
  std::vector<Prospect> prospects_;
  LookAhead look_ahead_;
};

const RegisterPolicy<BudgetAware> registered(
    {"budget-aware", "Plans the rest of the budget to make the summed Hoeffding bound least."});

}  // namespace
}  // namespace sortie
