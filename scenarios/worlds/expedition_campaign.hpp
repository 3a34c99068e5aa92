// A policy on a real expedition. The mission runs as it does in a study, but waits at each new
// measurement, and reads what it is told in place of what the map holds.
#pragma once

#include "sim/campaign.hpp"
#include "sim/expedition/expedition.hpp"

namespace sortie {

/// The plan and the policy must outlive the result.
std::unique_ptr<Campaign> make_expedition_campaign(const ExpeditionPlan& plan,
                                                   const FleetPolicy& policy, Purpose purpose,
                                                   Trial trial);

}  // namespace sortie
