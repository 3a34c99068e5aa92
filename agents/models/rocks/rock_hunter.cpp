#include "agents/models/rocks/rock_hunter.hpp"

#include <algorithm>
#include <ranges>

#include "agents/models/rover/shares.hpp"

namespace sortie {
namespace {

/// Looks that take no time could go on for ever.
constexpr int most_timeless_looks = 500;

std::vector<std::uint32_t> own_rocks(const RoverBriefing& briefing) {
  const Sites& sites = briefing.map.sites();
  const auto island_at = [&](Position at) {
    return briefing.map.router().island(sites.nearest(at));
  };
  const std::uint32_t island = island_at(briefing.starts[briefing.rover]);
  const std::vector<std::size_t> rovers = rovers_in_reach(briefing);
  std::vector<std::uint32_t> rocks;
  Share all{Rectangle::empty(), {}};
  for (const auto [rock, each] : std::views::enumerate(briefing.map.rocks())) {
    if (island_at(each.position) != island || is_exit(briefing, each.site)) continue;
    rocks.push_back(rock);
    all.bounds.take_in(all.sample.emplace_back(sites.in_metres(each.position)));
  }
  if (rovers.size() == 1) return rocks;
  const Share own = divide_among(all, rovers, briefing);
  std::erase_if(rocks, [&](std::uint32_t rock) {
    return !std::ranges::contains(own.sample, sites.in_metres(briefing.map.rocks()[rock].position));
  });
  return rocks;
}

}  // namespace

double lead_of(const RoverBriefing& briefing, std::size_t instrument, Position from,
               std::uint32_t rock) {
  const std::size_t kinds = briefing.rewards.kinds.size();
  const double metres =
      briefing.map.sites().metres_between(from, briefing.map.rocks()[rock].position);
  const double lead =
      (kinds * briefing.instruments[instrument].chance_right(metres, kinds) - 1) / (kinds - 1);
  return lead > 0.01 ? lead : 0;
}

void RockHunter::Options::check(const Section& table, const RoverBriefing& briefing) {
  if (briefing.map.rocks().empty()) table.fail("needs [rocks]");
}

RockHunter::RockHunter(const RoverBriefing& briefing)
    : briefing_(briefing),
      ways_(RockWays::of(briefing)),
      open_(own_rocks(briefing)),
      worth_(briefing.rewards.values) {
  for (const Rock& rock : briefing.map.rocks()) chances_.append_range(rock.prior);
}

Action RockHunter::act(const RoverView& view) {
  timeless_actions_ = std::exchange(last_time_, view.time) == view.time ? timeless_actions_ + 1 : 0;
  const std::optional<Action> action =
      !open_.empty() && collector(view) ? choose(view) : std::nullopt;
  if (!action) {
    const bool shuns_finish = briefing_.rewards.finish_value < 0 && !briefing_.must_finish;
    return shuns_finish && view.time_left > Ticks(0) ? Action(Wait(to_seconds(view.time_left)))
                                                     : Stop();
  }
  // Where a new plan comes at once, and without the readings, it lets some time pass.
  if (std::holds_alternative<Wait>(*action) && std::exchange(last_wait_, view.time) == view.time)
    return Wait(to_seconds(briefing_.time_budget) / 1000);
  const auto* measure = std::get_if<Measure>(&*action);
  if (measure != nullptr && measure->rock && briefing_.instruments[measure->instrument].collects)
    note_collected(*measure->rock);
  return *action;
}

void RockHunter::learn(const Reading& reading) {
  if (!reading.rock) return;
  for (const double part :
       {1.0 * *reading.rock, 1.0 * reading.layer, reading.value, reading.chance_right})
    history_ = mixed(history_, part);
  if (reading.layer == Reading::collected) return note_collected(*reading.rock);

  const std::span belief = std::span(chances_).subspan(*reading.rock * kinds(), kinds());
  const double wrong = (1 - reading.chance_right) / std::max(kinds() - 1, 1UZ);
  const double reported = belief[static_cast<std::size_t>(reading.value)];
  const double sum = reading.chance_right * reported + wrong * (1 - reported);
  if (sum <= 0) return;
  for (const auto [kind, chance] : std::views::enumerate(belief))
    chance *= (kind == reading.value ? reading.chance_right : wrong) / sum;
  if (std::ranges::contains(collected_, *reading.rock)) update_worth();
}

void RockHunter::note_collected(std::uint32_t rock) {
  if (std::ranges::contains(collected_, rock)) return;
  collected_.push_back(rock);
  std::erase(open_, rock);
  update_worth();
}

void RockHunter::update_worth() {
  const double loss = 1 - briefing_.rewards.repeat_value;
  if (loss == 0) return;
  worth_ = briefing_.rewards.values;
  for (const std::uint32_t rock : collected_) {
    for (std::size_t kind = 0; kind < kinds(); ++kind)
      worth_[kind] *= 1 - loss * chances(rock)[kind];
  }
}

double RockHunter::expected_value(std::uint32_t rock) const {
  double value = 0;
  for (std::size_t kind = 0; kind < kinds(); ++kind) value += chances(rock)[kind] * worth_[kind];
  return value;
}

std::optional<std::size_t> RockHunter::collector(const RoverView& view) const {
  std::optional<std::size_t> best;
  for (const auto [i, each] : std::views::enumerate(briefing_.instruments)) {
    if (each.collects && view.uses_left[i] > 0 && view.samples_left > 0 &&
        (!best || each.cost < briefing_.instruments[*best].cost))
      best = i;
  }
  return best;
}

std::vector<std::size_t> RockHunter::lookers(const RoverView& view) const {
  std::vector<std::size_t> found;
  if (view.samples_left < 2 || kinds() < 2 || timeless_actions_ > most_timeless_looks) return found;
  for (const auto [i, each] : std::views::enumerate(briefing_.instruments)) {
    if (each.only_looks() && view.uses_left[i] > 0) found.push_back(i);
  }
  return found;
}

bool RockHunter::awaits(const RoverView& view, std::uint32_t rock) const {
  return std::ranges::any_of(view.pending, [&](const RoverView::Pending& each) {
    return each.rock == rock && !briefing_.instruments[each.instrument].collects;
  });
}

bool RockHunter::has_time_for(const RoverView& view, std::uint32_t rock,
                              std::optional<std::size_t> look) const {
  const std::optional<std::size_t> corer = collector(view);
  const Ticks drive = ways_->time(view.position, rock);
  if (!corer || drive > view.time_left) return false;
  Forecast ahead = view.forecast;
  if (look) ahead.measure(briefing_.instruments[*look]);
  if (look) ahead.wait(briefing_.reading_delay);
  if (drive > Ticks(0)) ahead.drive(drive);
  if (drive > Ticks(0)) ahead.wait(briefing_.decision_time);
  ahead.measure(briefing_.instruments[*corer]);

  const Router& router = briefing_.map.router();
  const double prize = briefing_.rewards.finish_value;
  const bool keeps_finish =
      briefing_.must_finish || (prize > 0 && prize > expected_value(rock) &&
                                router.time_to_finish(view.position) <= view.time_left);
  return keeps_finish ? ahead.reaches_finish(router.time_to_finish(ways_->stand(rock)))
                      : ahead.is_in_time();
}

Action RockHunter::fetch(const RoverView& view, std::uint32_t rock) const {
  if (view.site == briefing_.map.rocks()[rock].site)
    return Measure(collector(view).value_or(0), rock);
  return Drive(ways_->stand(rock).x, ways_->stand(rock).y);
}

}  // namespace sortie
