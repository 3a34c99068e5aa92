// The one loop of the missions in which a lone policy meets sites in order: transects and raster
// streams.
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
#pragma once

namespace sortie {

template <class Course, class Policy>
void run_stream_mission(Course& course, Policy& policy) {
  const auto log_any_alarm = [&] {
    if (policy.has_alarm()) course.log(policy.take_alarm());
  };

  while (course.advance()) {
    const bool sampling = course.settle(policy.decide(course.cue(), course.situation()));
    log_any_alarm();
    if (sampling) {
      policy.learn(course.sample());
      log_any_alarm();
    }
  }
}

}  // namespace sortie
