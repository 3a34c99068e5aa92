// Samples a point when its quick spectrum meets a condition that scientists wrote beforehand: the
// kind of trigger that PIXL flies. It learns nothing, so one large grain can take all its samples,
// and it may find nothing at all.
//
// With pacing it ranks points by how clearly they meet the condition, or how nearly, and takes the
// best of each stretch of the scan.

#include <optional>

#include "agents/models/raster/pacing.hpp"
#include "sim/raster/condition.hpp"

namespace sortie {
namespace {

class Rule final : public RasterStreamPolicy {
 public:
  /// Hurrying to keep up with the scan would trade later matches for near misses.
  struct PatientPacing : PacingOptions {
    PatientPacing() { catch_up = 0; }
  };

  struct Options {
    std::string when = "Fe > 2000";  // The conformance suite's example.
    bool paced = false;
    PatientPacing pacing;

    void declare(Declarations& options) {
      options
          .add("when", when,
               "A condition on the quick spectrum, such as \"Cr / Fe > 0.05 and Si < 20000\".")
          .required();
      options.add("paced", paced,
                  "Spreads the samples over the scan, on the points that best meet the condition "
                  "or come nearest to it.");
      options.add("pacing", pacing, "Applies with `paced = true`.");
    }

    static void check(const Section& table, const Briefing& briefing) {
      Condition::check(table["when"], briefing.channels);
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

const RegisterPolicy<Rule> registered(
    {"rule", "Samples a point when its channels meet a condition that you write."});

}  // namespace
}  // namespace sortie
