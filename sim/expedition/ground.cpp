#include "sim/expedition/ground.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "sim/config/errors.hpp"
#include "sim/expedition/route.hpp"
#include "sim/expedition/slopes.hpp"

namespace sortie {

void Ground::move_to(Trial trial) {
  if (terrain_ && trial == trial_) return;
  const bool is_first = !terrain_;
  trial_ = trial;
  terrain_ = plan_.map->draw(trial);
  sites_ = terrain_->sites;
  starts_.clear();
  rocks_.clear();

  const TerrainEnvironment::Variation& varies = plan_.map->varies;
  if (is_first || varies.elevation) read_slopes();
  if (varies.classes) labels_.clear();
  const bool speeds_vary = varies.elevation || (varies.classes && classes_differ_in_speed());
  if (speeds_vary) {
    known_router_.reset();
    true_router_.reset();
  }
  if (speeds_vary || varies.gaps) memo_.clear();
}

void Ground::read_slopes() {
  const DrivingPlan& driving = plan_.driving;
  goings_.assign_range(std::views::values(driving.slopes));
  goings_.emplace_back();
  goings_.append_range(driving.classes);
  if (terrain_->elevation) {
    bands_ = slope_bands(sites_.grid, *terrain_->elevation,
                         std::vector(std::from_range, std::views::keys(driving.slopes)));
  }
  has_obstacles_ =
      driving.moves == 4 || closes_classes() ||
      std::ranges::any_of(bands_, [&](auto band) { return goings_[band].is_closed(); });
}

bool Ground::classes_differ_in_speed() const {
  const auto [slowest, fastest] = std::ranges::minmax(plan_.driving.classes, {}, &Going::speed);
  return slowest.speed != fastest.speed;
}

bool Ground::closes_classes() const {
  return std::ranges::any_of(plan_.driving.classes, &Going::is_closed);
}

bool Ground::has_fixed_obstacles() const {
  return !plan_.map->varies.elevation && !(plan_.map->varies.classes && closes_classes());
}

bool Ground::can_measure(const Instrument& instrument, std::uint32_t site,
                         std::uint32_t label) const {
  return (instrument.reads_outcome && label != Terrain::unmapped) ||
         std::ranges::any_of(instrument.layers, [&](std::size_t layer) {
           return !std::isnan((*terrain_->layers[layer])[site]);
         });
}

std::span<const std::uint16_t> Ground::labels() {
  labels_.reserve(sites_.size());
  while (labels_.size() < sites_.size()) labels_.push_back(terrain_->label(labels_.size()));
  return labels_;
}

const Router& Ground::known_router() {
  if (plan_.map->classes_known || !classes_differ_in_speed()) return true_router();
  if (!known_router_) make_router(known_router_, false);
  return *known_router_;
}

const Router& Ground::true_router() {
  if (!true_router_) make_router(true_router_, true);
  return *true_router_;
}

void Ground::make_router(std::optional<Router>& router, bool knows_speeds) {
  const DrivingPlan& driving = plan_.driving;
  const std::span<const std::uint16_t> classes =
      classes_differ_in_speed() ? labels() : std::span<const std::uint16_t>();
  const bool is_even = classes.empty() && bands_.empty() && !driving.moves;
  const Going* const by_class = &goings_[driving.slopes.size() + 1];
  const Going& unknown = goings_.back();

  std::vector<std::uint16_t> kinds(is_even ? 0 : sites_.size());
  double slowest = is_even ? unknown.speed : HUGE_VAL;
  double fastest = is_even ? unknown.speed : 0;
  for (std::uint32_t site = 0; site < kinds.size(); ++site) {
    const Going* going = &unknown;
    if (!classes.empty() && classes[site] != Terrain::unmapped &&
        (knows_speeds || by_class[classes[site]].is_closed())) {
      going = &by_class[classes[site]];
    }
    if (!bands_.empty()) going = slower(going, &slope_going(site));
    kinds[site] = going - goings_.data();
    slowest = std::min(slowest, going->speed);
    fastest = std::max(fastest, going->speed);
  }
  if (fastest == 0) throw InputError("all of the map is closed to rovers");

  if (slowest == fastest && classes.empty() && !driving.moves) {
    router.emplace(sites_, fastest);
  } else {
    std::vector steps(std::from_range, std::views::transform(goings_, &Going::steps));
    router.emplace(sites_,
                   GridSearch(sites_.grid.x.cells, kinds, std::move(steps), driving.moves != 4));
  }
  if (plan_.finish) set_finish(*router);
}

void Ground::set_finish(Router& router) {
  const Finish& finish = *plan_.finish;
  const Sites& written = plan_.map->sites;
  std::vector<std::uint32_t> cells;
  if (!router.is_straight()) {
    const auto [first, last] = finish.cells;
    for (std::int32_t row = first.row; row <= last.row; ++row) {
      for (std::int32_t column = first.column; column <= last.column; ++column)
        cells.push_back(sites_.grid.index({column, row}));
    }
    const auto is_in_reach = [&](std::uint32_t cell) {
      return router.island(cell) == router.search().largest_island();
    };
    if (!has_fixed_obstacles() && std::ranges::none_of(cells, is_in_reach)) {
      cells = {nearest_open_site(router, sites_.position(cells[cells.size() / 2]))};
    }
  }
  router.set_finish({written.in_metres(finish.area.low), written.in_metres(finish.area.high)},
                    cells);
}

std::uint32_t Ground::nearest_open_site(const Router& router, Position at) const {
  const std::uint32_t island = router.search().largest_island();
  std::pair<double, std::uint32_t> best{HUGE_VAL, 0};
  const auto offer = [&](std::uint32_t site, Ticks /*time*/) {
    if (router.island(site) == island)
      best = std::min(best, {sites_.metres_between(at, sites_.position(site)), site});
    return best.first < HUGE_VAL ? to_ticks(best.first / sites_.longer_side() * 1e3) : never;
  };
  // As the crow flies, at a speed that crosses the map in 1,000 s.
  Router(sites_, sites_.longer_side() / 1e3).explore(at, offer);
  return best.second;
}

std::span<const Position> Ground::starts() {
  const bool is_given = !plan_.starts.empty();
  for (std::size_t rover = starts_.size(); rover < plan_.rovers(); ++rover) {
    Position at = is_given ? known_.locate(plan_.starts[rover])
                           : sites_.grid.centre(Route(plan_, rover, trial_).first_cell());
    if (!is_given || !known_router().is_straight()) at = sites_.position(sites_.nearest(at));
    if (!known_router().is_straight() && !(is_given && has_fixed_obstacles()))
      at = sites_.position(nearest_open_site(at));
    starts_.push_back(at);
  }
  return starts_;
}

void Ground::require_way_to_finish() {
  for (std::size_t rover = 0; plan_.finish && rover < plan_.rovers(); ++rover) {
    const Ticks needed = true_router().time_to_finish(starts()[rover]);
    if (needed == never)
      throw InputError(fmt::format("rover {} has no way to reach the finish", rover + 1));
    Forecast forecast(plan_, Battery(plan_.work.battery));
    forecast.drive(needed);
    if (forecast.is_in_time() || !plan_.finish->is_required) continue;
    throw InputError(fmt::format(
        "rover {} cannot reach the finish in time: it needs {}{}, and the mission has {}",
        rover + 1, readable(needed),
        needed > plan_.deadline ? "" : " of driving, with waits for the day or for charge",
        readable(plan_.deadline)));
  }
}

std::span<const double> Ground::Known::values(std::size_t layer) const {
  if (layers()[layer].role != MapLayer::known) return {};
  return *ground_.terrain_->layers[layer];
}

std::span<const double> Ground::Known::elevation() const {
  if (!ground_.terrain_->elevation) return {};
  return *ground_.terrain_->elevation;
}

std::span<const std::uint16_t> Ground::Known::class_ids() const {
  if (!ground_.plan_.map->classes_known) return {};
  return ground_.labels();
}

bool Ground::Known::can_measure(std::size_t instrument, std::uint32_t site) const {
  const Instrument& chosen = ground_.plan_.instruments[instrument];
  const TerrainEnvironment& map = *ground_.plan_.map;
  // Finding a generated site's class takes time, and such a map has no holes.
  const bool is_hole =
      chosen.reads_outcome &&
      (map.varies.gaps ? ground_.terrain_->label(site) == Terrain::unmapped : !map.is_mapped(site));
  return ground_.can_measure(chosen, site, is_hole ? Terrain::unmapped : 0);
}

Position Ground::Known::locate(Position written) const {
  const Position origin = ground_.terrain_->origin;
  return {origin.x + written.x, origin.y + written.y};
}

bool Ground::Known::is_fixed() const {
  return ground_.has_fixed_obstacles() && !ground_.plan_.map->varies.gaps;
}

}  // namespace sortie
