#include "agents/models/rocks/rock_ways.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_times_kept = 4'000'000;

}  // namespace

std::shared_ptr<RockWays> RockWays::of(const RoverBriefing& briefing) {
  std::vector<double> places;
  for (const Rock& rock : briefing.map.rocks())
    places.insert(places.end(), {rock.position.x, rock.position.y});
  return briefing.memo.recall<RockWays>(nullptr, 0, std::move(places),
                                        [&] { return RockWays(briefing.map); });
}

RockWays::RockWays(const KnownMap& map) : map_(map) {
  for (const Rock& rock : map.rocks())
    stands_.push_back(map.router().is_straight() ? rock.position : map.sites().position(rock.site));
}

Ticks RockWays::time(Position from, std::uint32_t rock) {
  const Router& router = map_.router();
  if (router.is_straight()) return router.time(from, stands_[rock]);
  const std::uint32_t site = map_.sites().nearest(from);
  if (from_site_.size() * stands_.size() > most_times_kept) from_site_.clear();
  std::vector<Ticks>& row = from_site_[site];
  if (row.empty()) {
    const std::vector<Ticks> times = router.times_from(from);
    for (const Rock& each : map_.rocks()) row.push_back(times[each.site]);
  }
  return row[rock];
}

}  // namespace sortie
