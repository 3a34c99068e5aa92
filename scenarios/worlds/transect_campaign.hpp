// A transect policy on a real traverse. It is shown each site's class, and says whether to sample.
#pragma once

#include "sim/campaign.hpp"
#include "sim/transect/policy.hpp"

namespace sortie {

std::unique_ptr<Campaign> make_transect_campaign(TransectPlan plan,
                                                 std::unique_ptr<TransectPolicy> policy);

}  // namespace sortie
