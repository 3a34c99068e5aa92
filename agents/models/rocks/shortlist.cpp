#include "agents/models/rocks/shortlist.hpp"

#include <algorithm>
#include <ranges>

#include "agents/models/rocks/rock_hunter.hpp"

namespace sortie {

Shortlist::Shortlist(const RoverBriefing& briefing, std::shared_ptr<RockWays> ways,
                     std::vector<std::uint32_t> listed, double pace)
    : rocks(std::move(listed)),
      batches(size() / floats_per_batch + 1),
      is_small(briefing.map.rocks().size() <= 15 && briefing.map.sites().size() <= 1024 &&
               !briefing.map.router().is_straight() && briefing.rewards.decay > 0 &&
               briefing.reading_delay == Ticks(0)),
      briefing_(briefing),
      ways_(std::move(ways)),
      pace_(pace) {
  for (const auto [i, each] : std::views::enumerate(briefing.instruments)) {
    if (each.reads_rocks && !each.collects && briefing.rewards.kinds.size() > 1)
      lookers.push_back(i);
  }
  between_rocks_.to_rocks.resize(size() * batches);
  between_rocks_.leads.resize(size() * lookers.size() * batches);
  between_rocks_.to_finish.resize(batches);
  for (std::size_t rock = 0; rock < size(); ++rock) {
    fill_lane(between_rocks_, rock, ways_->stand(rocks[rock]));
    for (std::size_t looker = 0; looker < lookers.size(); ++looker)
      close_leads.push_back(lead(between_rocks_, rock, rock, looker));
  }
}

void Shortlist::fill_lane(Vantage& tables, std::size_t lane, Position at) const {
  const std::size_t batch = lane / floats_per_batch;
  const std::size_t place = lane % floats_per_batch;
  const auto set = [&](Vantage::Way& way, Ticks time, double unpaid) {
    const double seconds = to_seconds(std::min(time, 2 * briefing_.time_budget));
    way.seconds[place] = static_cast<float>(seconds);
    way.keep[place] = time > briefing_.time_budget ? 0
                                                   : static_cast<float>(briefing_.rewards.discount(
                                                         std::max(seconds * pace_ - unpaid, 0.0)));
  };
  for (std::size_t rock = 0; rock < size(); ++rock) {
    const Ticks drive = ways_->time(at, rocks[rock]);
    set(tables.to_rocks[rock * batches + batch],
        drive > Ticks(0) ? drive + briefing_.decision_time : drive, 0);
    for (std::size_t looker = 0; looker < lookers.size(); ++looker) {
      tables.leads[(rock * lookers.size() + looker) * batches + batch][place] =
          static_cast<float>(lead_of(briefing_, lookers[looker], at, rocks[rock]));
    }
  }
  // A finish earns its value as of the start of the last step.
  const Router& router = briefing_.map.router();
  const Sites& sites = briefing_.map.sites();
  set(tables.to_finish[batch], router.time_to_finish(at),
      sites.grid.x.metres / router.speed(sites.nearest(at)));
}

const Vantage& Shortlist::from(Position at) {
  if (const auto found = vantages_.find({at.x, at.y}); found != vantages_.end())
    return found->second;
  if (!is_small) vantages_.clear();
  Vantage& tables = vantages_[{at.x, at.y}] = between_rocks_;
  tables.position = at;
  fill_lane(tables, here(), at);
  return tables;
}

}  // namespace sortie
