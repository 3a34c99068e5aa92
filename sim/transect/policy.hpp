// A transect policy sees the class of each site that it meets, and decides whether to sample it.
// This is the one header that such a policy's file needs.
#pragma once

#include <optional>

#include "sim/kernel/stream_mission.hpp"
#include "sim/policy.hpp"
#include "sim/random.hpp"
#include "sim/transect/course.hpp"

namespace sortie {

/// A policy is never told how many classes there are.
struct TransectBriefing {
  Ticks search_cost;  ///< As expected at the start; each Situation has the current costs.
  Ticks sample_cost;
  RandomStream random;
};

template <class P>
class TransectMakerOf;

class TransectPolicy : public StreamPolicy<Encounter, Outcome> {
 public:
  static constexpr const char* family = "transect";
  using Interface = TransectPolicy;
  using Briefing = TransectBriefing;
  template <class P>
  using Maker = TransectMakerOf<P>;

  /// Its estimate of a class's success rate. Without one it is scored on (y + 1) / (n + 2) over all
  /// its samples.
  virtual std::optional<double> estimate(std::size_t /*class_id*/) const { return std::nullopt; }
};

/// Runs a whole mission, leaving its record in the walk's recorder.
template <class ClockType, class Policy>
void walk_transect(const Walk& walk, Policy& policy, ClockType clock, Trace* trace) {
  walk.recorder.open(walk.plan.time, trace, walk.transect.rates(walk.trial));
  TransectCourse<ClockType, Policy> course(walk, policy, clock);
  run_stream_mission(course, policy);
  course.finish();
}

class TransectMaker : public PolicyMaker<TransectPolicy> {
 public:
  /// Runs an untraced mission on the solo clock.
  virtual void walk_alone(const Walk& walk, const Briefing& briefing) const = 0;
};

/// Compiles the mission loop for P, so that it makes no virtual call.
template <class P>
class TransectMakerOf final : public MakerOf<P, TransectMaker> {
 public:
  using MakerOf<P, TransectMaker>::MakerOf;

  [[gnu::flatten]] void walk_alone(const Walk& walk,
                                   const TransectBriefing& briefing) const override {
    P policy(this->options_, briefing);
    walk_transect(walk, policy, SoloClock(), nullptr);
  }
};

}  // namespace sortie
