// Samples a point when its quick spectrum meets a condition that scientists wrote beforehand: the
// kind of trigger that PIXL flies. It learns nothing, so one large grain can take all its samples,
// and it may find nothing at all.
//
// With pacing it ranks points by how clearly they meet the condition, or how nearly, and takes the
// best of each stretch of the scan. From a pool it takes the best of all.

#include <optional>

#include "agents/models/raster/pacing.hpp"
#include "sim/raster/condition.hpp"
#include "sim/raster/grains.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

struct RuleOptions {
  std::string when = "Fe > 2000";  // The conformance suite's example.

  void declare(Declarations& options) {
    options
        .add("when", when,
             "A condition on the quick spectrum, such as \"Cr / Fe > 0.05 and Si < 20000\".")
        .required();
  }

  static void check(const Section& table, const RasterBriefing& briefing) {
    Condition::check(table["when"], briefing.channels);
  }
};

class Rule final : public RasterStreamPolicy {
 public:
  /// Hurrying to keep up with the scan would trade later matches for near misses.
  struct PatientPacing : PacingOptions {
    PatientPacing() { catch_up = 0; }
  };

  struct Options : RuleOptions {
    bool paced = false;
    PatientPacing pacing;

    void declare(Declarations& options) {
      RuleOptions::declare(options);
      options.add("paced", paced,
                  "Spreads the samples over the scan, on the points that best meet the condition "
                  "or come nearest to it.");
      options.add("pacing", pacing, "Applies with `paced = true`.");
    }
  };

  Rule(const Options& options, const Briefing& briefing)
      : condition_(options.when, briefing.channels) {
    if (options.paced) pacer_.emplace(options.pacing, briefing);
  }

  Decision decide(const Cue& cue, const Situation& situation) override {
    const double grade = condition_.grade(cue.spectrum);
    return pacer_ ? pacer_->decide(grade, situation) : sample_if_above(grade, 0);
  }

 private:
  Condition condition_;
  std::optional<Pacer> pacer_;
};

class PoolRule final : public PoolPolicy {
 public:
  struct Options : RuleOptions {
    bool spread = false;

    void declare(Declarations& options) {
      RuleOptions::declare(options);
      options.add(
          "spread", spread,
          "Takes the best point of each grain that meets the condition, before a second of any.");
    }
  };

  PoolRule(const Options& options, const Briefing& briefing) : is_sampled_(briefing.points) {
    Condition condition(options.when, briefing.channels);
    std::vector<bool> matches;
    for (std::size_t point = 0; point < briefing.points; ++point) {
      throw_if_interrupted();
      ranking_.push_back({point, condition.grade(briefing.quick_scan[point])});
      matches.push_back(ranking_.back().score > 0);
    }
    std::ranges::stable_sort(ranking_, std::greater(), &Choice::score);
    if (!options.spread) return;
    const std::vector<std::uint32_t> grains = number_grains(matches, briefing.positions);
    std::vector<std::size_t> taken(briefing.points + 1);
    std::vector<std::size_t> turns(briefing.points, briefing.points);
    for (const Choice& each : ranking_) {
      if (each.score > 0) turns[each.point] = taken[grains[each.point]]++;
    }
    std::ranges::stable_sort(ranking_, {}, [&](const Choice& each) { return turns[each.point]; });
  }

  Choice choose(const Situation& /*situation*/) override {
    while (is_sampled_[ranking_[next_].point]) ++next_;
    return ranking_[next_];
  }

  void learn(const Reading& reading) override { is_sampled_[reading.point] = true; }

 private:
  std::vector<Choice> ranking_;
  std::vector<bool> is_sampled_;
  std::size_t next_ = 0;
};

const RegisterPolicy<PoolRule> pool_rule(
    {"rule",
     "Samples the points that best meet a condition that you write, or come nearest to it."});
const RegisterPolicy<Rule> stream_rule(
    {"rule", "Samples a point when its channels meet a condition that you write."});

}  // namespace
}  // namespace sortie
