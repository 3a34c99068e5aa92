// The pilot that lets a rover policy drive a rover. It shows the policy its view and readings, and
// refuses an action that cannot be done.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/expedition/policy.hpp"
#include "sim/expedition/rover.hpp"

namespace sortie {

/// The plan and ground must outlive it.
RoverBriefing brief_rover(const ExpeditionPlan& plan, Ground& ground, std::size_t rover,
                          RandomStream random);

class PolicyPilot {
 public:
  PolicyPilot(const Fleet& fleet, Rover& rover, const PolicyMaker<RoverPolicy>& maker,
              RandomStream random);

  static bool is_deciding() { return true; }
  Action act();
  void learn(const SentSample& sample, bool is_new);

 protected:
  /// As the rover is now.
  RoverView view(bool waits_for_plans) const;
  /// A measurement of rocks comes back with its rock.
  Action ask(const RoverView& view);
  void trace(const Action& action) const;

  const Fleet& fleet_;
  Rover& rover_;
  RoverBriefing briefing_;

 private:
  void check_progress(Ticks time);

  std::unique_ptr<RoverPolicy> policy_;
  std::vector<RoverView::Sighting> others_;  ///< By rover.
  Ticks last_time_{0};
  std::int64_t timeless_actions_ = 0;
  std::int64_t actions_ = 0;
};

}  // namespace sortie
