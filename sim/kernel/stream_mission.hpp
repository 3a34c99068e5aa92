// The one loop of every mission that meets sites in order: transects, raster streams and rovers.
//
// A Course is the world and the budget as one policy meets them. It spends the time, keeps the
// record and writes the trace:
//
//   bool advance();                  travels to the next site; false when the mission is over
//   Cue cue();                       what can be seen there
//   Situation situation();
//   bool settle(const Decision&);    whether a sample is taken; the mission may overrule the policy
//   Reading sample();
//   void log(Alarm);
//   range<Reading> news();           optional: others' readings that have arrived since last asked
//   bool was_new();                  optional: false if the policy already had that sample's
//   reading
#pragma once

#include "sim/policy.hpp"

namespace sortie {

template <class Course, class Policy>
void run_stream_mission(Course& course, Policy& policy) {
  const auto log_any_alarm = [&] {
    if (policy.has_alarm()) course.log(policy.take_alarm());
  };

  while (course.advance()) {
    if constexpr (requires { course.news(); }) {
      for (const auto& reading : course.news()) {
        policy.learn(reading);
        log_any_alarm();
      }
    }
    const bool sampling = course.settle(policy.decide(course.cue(), course.situation()));
    log_any_alarm();
    if (sampling) {
      const auto reading = course.sample();
      if constexpr (requires { course.was_new(); }) {
        if (!course.was_new()) continue;
      }
      policy.learn(reading);
      log_any_alarm();
    }
  }
}

}  // namespace sortie
