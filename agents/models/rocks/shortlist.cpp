#include "agents/models/rocks/shortlist.hpp"

#include <algorithm>
#include <ranges>

#include "agents/models/rocks/rock_hunter.hpp"

namespace sortie {

Shortlist::Shortlist(const RoverBriefing& briefing, std::shared_ptr<RockWays> ways,
                     std::vector<std::uint32_t> listed, double pace)
    : rocks(std::move(listed)),
      is_small(briefing.map.rocks().size() <= 15 && briefing.map.sites().size() <= 1024 &&
               !briefing.map.router().is_straight() && briefing.rewards.decay > 0 &&
               briefing.reading_delay == Ticks(0)),
      briefing_(briefing),
      ways_(std::move(ways)),
      pace_(pace) {
  for (const auto [i, each] : std::views::enumerate(briefing.instruments)) {
    if (each.only_looks() && briefing.rewards.kinds.size() > 1) lookers.push_back(i);
  }
  for (const std::uint32_t rock : rocks) at_rocks.push_back(survey(ways_->stand(rock)));
}

Vantage Shortlist::survey(Position at) const {
  const auto way = [&](Ticks time, double unpaid) {
    const double seconds = to_seconds(std::min(time, 2 * briefing_.time_budget));
    const double keep = briefing_.rewards.discount(std::max(seconds * pace_ - unpaid, 0.0));
    return Vantage::Way{static_cast<float>(seconds), static_cast<float>(keep)};
  };
  Vantage vantage{at};
  for (const std::uint32_t rock : rocks) {
    const Ticks drive = ways_->time(at, rock);
    vantage.to_rocks.push_back(way(drive > Ticks(0) ? drive + briefing_.decision_time : drive, 0));
    for (const std::size_t looker : lookers)
      vantage.leads.push_back(static_cast<float>(lead_of(briefing_, looker, at, rock)));
  }
  // A finish earns its value as of the start of the last step.
  const Router& router = briefing_.map.router();
  const Sites& sites = briefing_.map.sites();
  vantage.to_finish =
      way(router.time_to_finish(at), sites.grid.x.metres / router.speed(sites.nearest(at)));
  return vantage;
}

const Vantage& Shortlist::from(Position at) {
  if (const auto found = vantages_.find({at.x, at.y}); found != vantages_.end())
    return found->second;
  if (!is_small) vantages_.clear();
  return vantages_[{at.x, at.y}] = survey(at);
}

}  // namespace sortie
