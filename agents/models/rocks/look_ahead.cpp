#include "agents/models/rocks/look_ahead.hpp"

#include <algorithm>
#include <ranges>

#include "agents/models/rocks/tour_order.hpp"
#include "agents/models/rover/stops.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_looks_tried = 12;
/// Moves that seem further than this behind the best are not followed up.
constexpr float close_behind = 0.035F;
constexpr float nearly_certain = 0.995F;

}  // namespace

RockLookAhead::RockLookAhead(const RoverBriefing& briefing, Shortlist& list, Outlook outlook,
                             const RockTour& tour, double drive_pace)
    : briefing_(briefing),
      list_(list),
      outlook_(std::move(outlook)),
      drive_pace_(drive_pace),
      tours_{tour} {
  for (const RockMove& move : list_.is_small ? moves() : std::vector<RockMove>()) {
    try_move(move, [&] {
      RockTour other = tour;
      improve_order(outlook_, other);
      if (!std::ranges::contains(tours_, other)) tours_.push_back(std::move(other));
      return 0.0F;
    });
  }
  for (const RockTour& each : tours_) values_.emplace_back(outlook_, each);
}

std::vector<RockMove> RockLookAhead::moves() {
  const Vantage& at = *outlook_.at;
  const std::uint32_t site = briefing_.map.sites().nearest(at.position);
  std::vector<RockMove> moves{{RockMove::leave}};
  std::vector<RockMove> looks;
  for (const std::size_t rock : tours_.front()) {
    if (!outlook_.is_promising(rock)) continue;
    if (briefing_.map.rocks()[list_.rocks[rock]].site == site)
      moves.push_back({RockMove::collect, rock});
    const bool is_away = at.to_rocks[rock].seconds > 0;
    if (is_away && !list_.is_small)
      moves.push_back({.kind = RockMove::drive,
                       .to = &list_.at_rocks[rock],
                       .seconds = at.to_rocks[rock].seconds});
    if (std::ranges::max(outlook_.chances_of(rock)) > nearly_certain) continue;
    for (const auto [index, look] : std::views::enumerate(outlook_.terms.looks)) {
      if (const float lead = list_.lead(at, rock, look.looker); lead > 0)
        looks.push_back({.kind = RockMove::look,
                         .rock = rock,
                         .look_index = static_cast<std::size_t>(index),
                         .value = lead});
    }
  }
  // The first in the tour, and of the others the clearest.
  if (!list_.is_small && looks.size() > most_looks_tried) {
    std::ranges::stable_sort(std::views::drop(looks, most_looks_tried / 2), std::greater(),
                             &RockMove::value);
    looks.resize(most_looks_tried);
  }
  moves.append_range(looks);
  if (list_.is_small) add_steps(moves);
  return moves;
}

void RockLookAhead::add_steps(std::vector<RockMove>& moves) {
  const Sites& sites = briefing_.map.sites();
  briefing_.map.router().search().each_step(
      sites.nearest(outlook_.at->position), [&](std::uint32_t site, Ticks time) {
        if (!is_exit(briefing_, site))
          moves.push_back(
              {.kind = RockMove::drive,
               .to = &list_.from(sites.position(site)),
               .seconds = static_cast<float>(to_seconds(time + briefing_.decision_time))});
      });
}

template <class Rest>
float RockLookAhead::try_move(const RockMove& move, const Rest& rest) {
  const Terms& terms = outlook_.terms;
  const Vantage& at = *outlook_.at;
  if (move.kind == RockMove::leave) return terms.leaving(at);
  const float steps = move.kind == RockMove::drive     ? terms.steps_for(at, *move.to, move.seconds)
                      : move.kind == RockMove::collect ? terms.collect.steps
                                                       : terms.looks[move.look_index].far.steps;
  const float spent = std::exchange(outlook_.steps_spent, outlook_.steps_spent + steps);
  const std::uint64_t changed = changed_;
  const std::span<float> chances = outlook_.chances_of(move.rock);
  std::array<float, most_rock_kinds> before{};
  std::ranges::copy(chances, before.begin());

  float value = 0;
  if (move.kind == RockMove::drive) {
    outlook_.at = move.to;
    value = static_cast<float>(briefing_.rewards.discount(move.seconds * drive_pace_)) * rest() -
            terms.drive.price * move.seconds;
  } else if (move.kind == RockMove::collect) {
    changed_ |= 1ULL << move.rock;
    for (const auto [chance, gain] : std::views::zip(chances, terms.gains))
      value += std::exchange(chance, 0) * gain;
    value += terms.collect.keep * (terms.is_last_tube ? terms.leaving(at) : rest());
  } else {
    changed_ |= 1ULL << move.rock;
    value = try_look(move, before, rest);
  }

  std::ranges::copy_n(before.begin(), std::ssize(chances), chances.begin());
  changed_ = changed;
  outlook_.at = &at;
  outlook_.steps_spent = spent;
  return value;
}

template <class Rest>
float RockLookAhead::try_look(const RockMove& move, std::span<const float> before,
                              const Rest& rest) {
  const Terms::Look& look = outlook_.terms.looks[move.look_index];
  const std::span<float> chances = outlook_.chances_of(move.rock);
  const float lead = list_.lead(*outlook_.at, move.rock, look.looker);
  const float stray = (1 - lead) / chances.size();
  float value = 0;
  for (std::size_t reported = 0; reported < chances.size(); ++reported) {
    const float chance = stray + lead * before[reported];
    if (chance <= 0) continue;
    for (std::size_t k = 0; k < chances.size(); ++k)
      chances[k] = before[k] * (k == reported ? stray + lead : stray) / chance;
    value += chance * rest();
  }
  return look.far.keep * value - look.far.price;
}

std::vector<RockMove> RockLookAhead::rank(int depth) {
  std::vector<RockMove> ranked = moves();
  for (RockMove& move : ranked) move.value = try_move(move, [&] { return value(0); });
  const float best = std::ranges::max(ranked, {}, &RockMove::value).value;
  for (RockMove& move : ranked) {
    if (depth > 1 && move.value > best - close_behind)
      move.value = try_move(move, [&] { return value(depth - 1); });
  }
  return ranked;
}

std::vector<RockMove> RockLookAhead::ranked_moves() {
  std::vector<RockMove> ranked = rank(list_.is_small ? 2 : 1);
  std::ranges::stable_sort(ranked, std::greater(), &RockMove::value);
  // A drive can seem a little better only because it frees the tour's first step. A rock here that
  // the tour would come back for does not wait for that.
  const auto is_due = [&](const RockMove& move) {
    return move.kind == RockMove::collect && move.value >= tour_value() - 1e-4F;
  };
  if (!list_.is_small && ranked.front().kind == RockMove::drive)
    std::ranges::stable_partition(ranked, is_due);
  return ranked;
}

/// Moves in another order often lead to the same outlook.
float RockLookAhead::value(int depth) {
  if (!list_.is_small) return best_tour_value();
  std::uint64_t key = mixed(mixed(depth, outlook_.at->position.x), outlook_.at->position.y);
  key = mixed(key, std::round(outlook_.steps_spent * 0x1p12));
  for (std::uint64_t rocks = changed_; rocks != 0; rocks &= rocks - 1) {
    const int rock = std::countr_zero(rocks);
    for (const float chance : outlook_.chances_of(rock))
      key = mixed(key, rock + std::round(chance * 0x1p16) * 0x1p-17);
  }
  if (const auto found = known_values_.find(key); found != known_values_.end())
    return found->second;
  const float best =
      depth == 0 ? best_tour_value() : std::ranges::max(rank(depth), {}, &RockMove::value).value;
  return known_values_[key] = best;
}

/// What follows the last rock that has changed is worth what it was.
float RockLookAhead::best_tour_value() {
  float best = -float_infinity;
  for (const auto& [tour, values] : std::views::zip(tours_, values_)) {
    std::size_t count = tour.size();
    while (count > 0 && (changed_ >> tour[count - 1] & 1U) == 0) --count;
    best = std::max(best, values.with_front(std::span(tour).first(count)));
  }
  return best;
}

}  // namespace sortie
