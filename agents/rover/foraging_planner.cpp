// On a map whose classes are known, go to the site where Lindley's reward is highest for the time
// that it takes to drive there and sample: R_k / (J(drive) + J(sample)).
//
// Furlong and Dille name this as future work.
#include "agents/models/rover/shares.hpp"
#include "agents/transect/foraging.hpp"
#include "sim/numerics/number_map.hpp"

namespace sortie {
namespace {

struct ForagingPlannerOptions : BeliefOptions {
  void check(const Section& table, const RoverBriefing& briefing) const {
    if (briefing.map.class_ids().empty()) table.fail("needs environment.classes_known = true");
    if (!sampler(briefing).instrument)
      table.fail("needs an instrument that reads the outcome at a stop");
  }

  static InstrumentChoice sampler(const RoverBriefing& briefing) {
    for (const Instrument& each : briefing.instruments) {
      if (each.reads_outcome && each.every == 0) return {each.name};
    }
    return {};
  }
};

class ForagingPlanner final : public SiteBySite {
 public:
  using Options = ForagingPlannerOptions;

  ForagingPlanner(const Options& options, const Briefing& briefing)
      : SiteBySite(Options::sampler(briefing), briefing),
        options_(options),
        class_ids_(briefing.map.class_ids()),
        share_(own_share(briefing, instruments_)->bounds),
        classes_(briefing.map.classes().size()) {
    count_sites();
  }

  void learn(const Reading& reading) override {
    if (reading.layer != Reading::outcome) return;
    ++classes_[*reading.class_id].samples;
    classes_[*reading.class_id].successes += reading.value > 0 ? 1 : 0;
    take(reading.site);
  }

 private:
  struct Class {
    std::int64_t samples = 0;
    std::int64_t successes = 0;
    std::int64_t sites_left = 0;
  };

  std::optional<Position> next_stop(const RoverView& view) override {
    std::optional<std::uint32_t> site = best_site(view);
    if (!site && share_.width() < HUGE_VAL) {  // Its own share is done, so it helps the others.
      share_ = {};
      count_sites();
      site = best_site(view);
    }
    if (!site) return std::nullopt;
    take(*site);
    return sites().position(*site);
  }

  /// It looks outwards, until not even the best class could pay for the drive.
  std::optional<std::uint32_t> best_site(const RoverView& view) const {
    double most_reward = 0;
    for (const Class& each : classes_) most_reward = std::max(most_reward, reward(each));
    const double sampling = to_seconds(instruments_.stop_time(view)) + 1e-6;
    std::optional<std::uint32_t> best;
    double best_rate = 0;
    Ticks limit = most_reward > 0 ? view.time_left : Ticks(0);
    router().explore(view.position, [&](std::uint32_t site, Ticks drive) {
      if (class_ids_[site] == Terrain::unmapped) return limit;
      const double rate = reward(classes_[class_ids_[site]]) / (to_seconds(drive) + sampling);
      if (rate <= best_rate || !is_open_to_it(site) || !has_time_for(site, drive, view))
        return limit;
      best = site;
      best_rate = rate;
      return limit = to_ticks(std::min(most_reward / rate - sampling, to_seconds(limit)));
    });
    return best;
  }

  double reward(const Class& each) const {
    return each.sites_left > 0 ? options_.rewards.reward(each.successes, each.samples) : 0;
  }

  bool is_open_to_it(std::uint32_t site) const {
    return class_ids_[site] != Terrain::unmapped && !taken_.contains(site) &&
           share_.holds(sites().in_metres(site)) && router().island(site) == island_ &&
           !is_exit(briefing_, site);
  }

  void count_sites() {
    for (Class& each : classes_) each.sites_left = 0;
    for (std::uint32_t site = 0; site < class_ids_.size(); ++site) {
      if (is_open_to_it(site)) ++classes_[class_ids_[site]].sites_left;
    }
  }

  void take(std::uint32_t site) {
    if (is_open_to_it(site)) --classes_[class_ids_[site]].sites_left;
    taken_.insert(site);
  }

  const Options& options_;
  std::span<const std::uint16_t> class_ids_;
  Rectangle share_;
  std::uint32_t island_ = router().island(sites().nearest(briefing_.starts[briefing_.rover]));
  std::vector<Class> classes_;
  NumberSet taken_;  ///< Sites that have been sampled, or are about to be.
};

const RegisterPolicy<ForagingPlanner> registered(
    {"foraging-planner",
     "On a known map of classes, samples where information comes fastest for the drive.",
     furlong_dille});

}  // namespace
}  // namespace sortie
