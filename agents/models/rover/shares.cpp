#include "agents/models/rover/shares.hpp"

#include <algorithm>
#include <numeric>

namespace sortie {
namespace {

constexpr std::size_t most_sites_sampled = 20'000;

std::uint32_t island_of(const RoverBriefing& briefing, std::size_t rover) {
  return briefing.map.router().island(briefing.map.sites().nearest(briefing.starts[rover]));
}

/// All that can be measured on one island.
struct Island {
  Share share;
};

Island survey_island(const RoverBriefing& briefing, const InstrumentSet& instruments,
                     std::uint32_t island) {
  const Sites& sites = briefing.map.sites();
  const Router& router = briefing.map.router();
  Share share{Rectangle::empty(), {}};
  std::vector<std::uint32_t> usable;
  for (std::uint32_t site = 0; site < sites.size(); ++site) {
    if (!instruments.can_measure(site)) continue;
    share.bounds.take_in(sites.in_metres(site));
    if (router.island(site) == island && !is_exit(briefing, site)) usable.push_back(site);
  }
  if (usable.empty()) return {};

  const MapGrid& grid = sites.grid;
  const double rim = sites.is_scattered() ? 0.05 : 0.5;
  share.bounds.take_in(
      {share.bounds.low.x - rim * grid.x.metres, share.bounds.low.y - rim * grid.y.metres});
  share.bounds.take_in(
      {share.bounds.high.x + rim * grid.x.metres, share.bounds.high.y + rim * grid.y.metres});
  share.sites = usable.size();
  share.ground = share.sites * grid.x.metres * grid.y.metres;

  const std::size_t run = (usable.size() + most_sites_sampled - 1) / most_sites_sampled;
  RandomStream random({}, Purpose("shares"));
  std::vector<double> paces;
  for (std::size_t first = 0; first < usable.size(); first += run) {
    const std::uint32_t site =
        usable[first + random.index_below(std::min(run, usable.size() - first))];
    share.sample.push_back(sites.in_metres(site));
    paces.push_back(1 / router.speed(site));
  }
  std::ranges::nth_element(paces, paces.begin() + std::ssize(paces) / 2);
  share.pace = paces[paces.size() / 2];
  return {std::move(share)};
}

}  // namespace

std::vector<std::size_t> rovers_in_reach(const RoverBriefing& briefing) {
  std::vector<std::size_t> rovers;
  for (std::size_t rover = 0; rover < briefing.starts.size(); ++rover) {
    if (island_of(briefing, rover) == island_of(briefing, briefing.rover)) rovers.push_back(rover);
  }
  return rovers;
}

/// Halves the rovers and their ground, again and again, along the line on which their starts lie.
Share divide_among(Share share, std::vector<std::size_t> rovers, const RoverBriefing& briefing) {
  const auto start = [&](std::size_t rover) {
    return briefing.map.sites().in_metres(briefing.starts[rover]);
  };
  while (rovers.size() > 1 && share.sample.size() > 1) {
    Rectangle starts = Rectangle::empty();
    for (const std::size_t rover : rovers) starts.take_in(start(rover));
    Coordinate along = starts.longer_side();
    if (starts.length(along) < share.bounds.length(along) / 4) along = share.bounds.longer_side();
    std::ranges::stable_sort(rovers, {}, [&](std::size_t rover) { return start(rover).*along; });
    const auto middle = rovers.begin() + std::ssize(rovers) / 2;
    auto [lower, upper] = share.cut(along, 1.0 * (middle - rovers.begin()) / rovers.size());
    const bool is_lower = std::ranges::contains(rovers.begin(), middle, briefing.rover);
    share = std::move(is_lower ? lower : upper);
    rovers = is_lower ? std::vector(rovers.begin(), middle) : std::vector(middle, rovers.end());
  }
  return share;
}

std::pair<Share, Share> Share::cut(Coordinate along, double lower) const {
  std::pair parts{Share{bounds, {}, 0, 0, pace}, Share{bounds, {}, 0, 0, pace}};
  if (sample.empty()) return parts;
  std::vector<double> places;
  places.reserve(sample.size());
  for (const Position at : sample) places.push_back(at.*along);
  std::ranges::sort(places);
  const auto above =
      std::ranges::lower_bound(places, places[static_cast<std::size_t>(lower * places.size())]);
  const double edge =
      above == places.begin() ? bounds.low.*along : std::midpoint(above[-1], *above);
  parts.first.bounds.high.*along = parts.second.bounds.low.*along = edge;
  for (const Position at : sample) {
    Share& part = at.*along < edge ? parts.first : parts.second;
    part.sample.push_back(at);
    part.sites += sites / sample.size();
    part.ground += ground / sample.size();
  }
  return parts;
}

std::shared_ptr<const Share> own_share(const RoverBriefing& briefing,
                                       const InstrumentSet& instruments) {
  const Sites& sites = briefing.map.sites();
  const std::uint32_t island = island_of(briefing, briefing.rover);
  const auto whole = briefing.memo.recall<Island>(instruments.identity(), island, {}, [&] {
    return survey_island(briefing, instruments, island);
  });

  const std::vector<std::size_t> rovers = rovers_in_reach(briefing);
  if (rovers.size() == 1) return {whole, &whole->share};
  std::vector<double> starts;
  for (const Position start : briefing.starts) {
    const Position at = sites.in_metres(start);
    starts.insert(starts.end(), {at.x, at.y});
  }
  return briefing.memo.recall<Share>(
      instruments.identity(), briefing.rover, std::move(starts), [&] {
        const Share share = divide_among(whole->share, rovers, briefing);
        return share.sample.empty() ? whole->share : share;
      });
}

}  // namespace sortie
