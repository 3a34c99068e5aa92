// Go for the rock with the highest expected value for the time that it takes: unseen, after a look
// from here, or after a look at close quarters. It sees no further than that one rock.
#include <algorithm>

#include "agents/models/rocks/rock_hunter.hpp"

namespace sortie {
namespace {

class CacheGreedy final : public RockHunter {
 public:
  CacheGreedy(const Options& /*options*/, const Briefing& briefing) : RockHunter(briefing) {}

 private:
  struct Course {
    double rate;
    std::uint32_t rock;
    std::optional<std::size_t> look = {};
    bool drives_first = false;
  };

  std::optional<Action> choose(const RoverView& view) override {
    if (std::ranges::any_of(open_, [&](auto rock) { return awaits(view, rock); })) return Wait(0);
    std::vector<Course> courses = all_courses(view);
    std::erase_if(courses, [](const Course& course) { return course.rate <= 0; });
    std::ranges::stable_sort(courses, std::greater(), &Course::rate);
    for (const auto& [rate, rock, look, drives_first] : courses) {
      if (!has_time_for(view, rock, look)) continue;
      if (drives_first) return Drive(ways_->stand(rock).x, ways_->stand(rock).y);
      return look ? Measure(*look, rock) : fetch(view, rock);
    }
    return std::nullopt;
  }

  std::vector<Course> all_courses(const RoverView& view) const {
    const auto seconds_of = [&](std::size_t i) {
      return to_seconds(briefing_.instruments[i].cost) + 1e-6;
    };
    const double collect = seconds_of(collector(view).value_or(0));
    const std::vector<std::size_t> instruments = lookers(view);
    std::vector<Course> courses;
    for (const std::uint32_t rock : open_) {
      const double drive = to_seconds(ways_->time(view.position, rock));
      courses.push_back({expected_value(rock) / (drive + collect), rock});
      for (const std::size_t i : instruments) {
        const double look = seconds_of(i) + to_seconds(briefing_.reading_delay);
        courses.push_back({rate_after_look(rock, lead_of(briefing_, i, view.position, rock), look,
                                           drive + collect),
                           rock, i});
        if (drive == 0) continue;
        courses.push_back({rate_after_look(rock, lead_of(briefing_, i, ways_->stand(rock), rock),
                                           drive + look, collect),
                           rock, i, true});
      }
    }
    return courses;
  }

  /// It spends `before` in any case, and `after` on those readings that are best to go on with.
  double rate_after_look(std::uint32_t rock, double lead, double before, double after) const {
    if (lead == 0) return 0;
    struct Outcome {
      double chance;
      double gain;
    };
    const double stray = (1 - lead) / kinds();
    const double value = expected_value(rock);
    std::vector<Outcome> outcomes;
    for (std::size_t kind = 0; kind < kinds(); ++kind) {
      const double own = lead * chances(rock)[kind];
      if (stray + own > 0) outcomes.push_back({stray + own, stray * value + own * worth_[kind]});
    }
    std::ranges::stable_sort(outcomes, std::greater(),
                             [](Outcome each) { return each.gain / each.chance; });
    outcomes.pop_back();  // To go on after any reading is not to need one.
    double best = 0;
    double gain = 0;
    for (const Outcome& each : outcomes) {
      gain += each.gain;
      before += each.chance * after;
      best = std::max(best, gain / before);
    }
    return best;
  }
};

const RegisterPolicy<CacheGreedy> registered(
    {"cache-greedy", "Looks at or collects the rock with the best expected value for its time."});

}  // namespace
}  // namespace sortie
