// Where one trial's rocks lie, and of what kinds they are.
#include <algorithm>

#include <fmt/format.h>

#include "sim/config/errors.hpp"
#include "sim/expedition/ground.hpp"
#include "sim/numerics/number_map.hpp"

namespace sortie {

/// On different sites that some rover can reach, and not on a finish that ends the mission.
std::vector<Position> Ground::scatter_rocks() {
  const Router& router = known_router();
  std::vector<std::uint32_t> islands;
  for (const Position start : starts()) islands.push_back(router.island(sites_.nearest(start)));
  const auto is_allowed = [&](std::uint32_t site) {
    const bool is_exit = plan_.finish && !plan_.finish->is_required &&
                         router.time_to_finish(sites_.position(site)) == Ticks(0);
    return !is_exit && std::ranges::contains(islands, router.island(site));
  };
  RandomStream random(trial_, Purpose("rocks/places"));
  std::vector<Position> positions;
  NumberSet tried;
  for (std::size_t untried = sites_.size(); positions.size() < plan_.rocks.count;) {
    if (untried == 0) {
      throw InputError(fmt::format("rovers can reach only {}, too few for {}",
                                   counted(positions.size(), "site"),
                                   counted(plan_.rocks.count, "rock")));
    }
    const auto site = static_cast<std::uint32_t>(random.index_below(sites_.size()));
    if (!tried.insert(site)) continue;
    --untried;
    if (is_allowed(site)) positions.push_back(sites_.position(site));
  }
  return positions;
}

std::span<const Rock> Ground::rocks() {
  if (rocks_.size() == plan_.rocks.size()) return rocks_;
  std::vector<Position> positions =
      plan_.rocks.count > 0 ? scatter_rocks() : std::vector<Position>();
  for (const Position written : plan_.rocks.positions) positions.push_back(known_.locate(written));
  RandomStream random(trial_, Purpose("rocks/kinds"));
  rock_kinds_.clear();
  for (const Position at : positions) {
    const std::uint32_t site = sites_.nearest(at);
    const auto& priors = plan_.rocks.priors;
    const std::vector<double>& prior =
        priors[std::min<std::size_t>(terrain_->label(site), priors.size() - 1)];
    rocks_.push_back({at, site, prior});
    std::size_t kind = 0;
    double draw = random.uniform();
    while (kind + 1 < prior.size() && (draw -= prior[kind]) >= 0) ++kind;
    rock_kinds_.push_back(kind);
  }
  return rocks_;
}

}  // namespace sortie
