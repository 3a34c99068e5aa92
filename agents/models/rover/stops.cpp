#include "agents/models/rover/stops.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "sim/config/errors.hpp"

namespace sortie {

void InstrumentChoice::declare(Declarations& options) {
  options.add("instrument", instrument,
              "The one to use. Else, for each hidden layer and the outcome, the first that reads "
              "it and has uses left.");
}

void InstrumentChoice::check(const Section& table, const RoverBriefing& briefing) const {
  check_name(table, briefing);
  if (InstrumentSet(*this, briefing).is_empty())
    table.fail(
        "needs an instrument that reads a layer or the outcome. For rocks, use a policy such as "
        "`cache-planner`");
}

void InstrumentChoice::check_name(const Section& table, const RoverBriefing& briefing) const {
  const std::vector names(std::from_range,
                          std::views::transform(briefing.instruments, &Instrument::name));
  if (!instrument || std::ranges::contains(names, *instrument)) return;
  table["instrument"].fail(
      fmt::format("there is no instrument `{}`. {}", *instrument, suggestion(*instrument, names)));
}

InstrumentSet::InstrumentSet(const InstrumentChoice& choice, const RoverBriefing& briefing)
    : map_(briefing.map),
      instruments_(briefing.instruments),
      identity_(instruments_.data()),
      decision_time_(briefing.decision_time) {
  std::map<std::size_t, std::vector<std::size_t>> by_layer;
  for (std::size_t i = 0; i < instruments_.size(); ++i) {
    const Instrument& each = instruments_[i];
    if (each.every > 0) seconds_per_metre_ += to_seconds(each.cost) / each.every;
    if (each.is_for_rocks() || (choice.instrument && each.name != *choice.instrument)) continue;
    if (choice.instrument) identity_ = &each.uses;
    chosen_.push_back(i);
    if (each.every > 0) {
      spacing_ = std::min(spacing_, each.every);
      continue;
    }
    if (each.reads_outcome) by_layer[Reading::outcome].push_back(i);
    for (const std::size_t layer : each.layers) {
      if (choice.instrument || map_.layers()[layer].role == MapLayer::hidden)
        by_layer[layer].push_back(i);
    }
  }
  readers_.assign_range(std::views::values(by_layer));
  if (readers_.empty()) return;
  std::erase_if(chosen_, [&](std::size_t i) { return instruments_[i].every > 0; });
}

bool InstrumentSet::is_exact() const {
  return std::ranges::all_of(chosen_, [&](std::size_t i) { return instruments_[i].noise == 0; });
}

bool InstrumentSet::can_measure(std::uint32_t site) const {
  return std::ranges::any_of(chosen_, [&](std::size_t i) { return map_.can_measure(i, site); });
}

std::vector<std::size_t> InstrumentSet::next_used(const RoverView& view) const {
  std::vector<std::size_t> used;
  for (const std::vector<std::size_t>& readers : readers_) {
    if (std::ranges::find_first_of(readers, used) != readers.end()) continue;
    const auto first = std::ranges::find_if(readers, [&](auto i) { return view.uses_left[i] > 0; });
    if (first != readers.end()) used.push_back(*first);
  }
  return used;
}

Ticks InstrumentSet::stop_time(const RoverView& view) const {
  Ticks time = decision_time_;
  for (const std::size_t i : next_used(view)) time += instruments_[i].cost;
  return time;
}

Forecast::Pace InstrumentSet::pace(const RoverView& view, double leg, Ticks until) const {
  if (!view.forecast.has_waits()) return {};
  std::vector<const Instrument*> used;
  for (const std::size_t i : next_used(view)) used.push_back(&instruments_[i]);
  return view.forecast.pace(to_ticks(std::min(leg, longest_seconds)), used, until);
}

double InstrumentSet::stop_bytes(const RoverView& view) const {
  double bytes = 0;
  for (const std::size_t i : next_used(view)) bytes += instruments_[i].bytes;
  return bytes;
}

double InstrumentSet::stops_left(const RoverView& view) const {
  const auto uses_of = [&](const std::vector<std::size_t>& readers) {
    double uses = 0;
    for (const std::size_t i : readers) uses += view.uses_left[i];
    return uses;
  };
  if (only_reads_on_the_way()) return uses_of(chosen_) > 0 && view.samples_left > 0 ? HUGE_VAL : 0;
  const double each = std::max<double>(next_used(view).size(), 1);
  return std::min(std::ranges::max(std::views::transform(readers_, uses_of)),
                  std::ceil(view.samples_left / each));
}

double InstrumentSet::readings_left(const RoverView& view) const {
  std::int64_t most = 0;
  for (const std::size_t i : chosen_) most = std::max(most, view.uses_left[i]);
  return std::min(most, view.samples_left);
}

Action SiteBySite::act(const RoverView& view) {
  while (!waiting_.empty()) {
    const std::size_t instrument = waiting_.back();
    waiting_.pop_back();
    if (view.samples_left > 0 && briefing_.map.can_measure(instrument, view.site))
      return Measure(instrument);
  }
  const std::optional<Position> stop = has_uses_left(view) ? next_stop(view) : std::nullopt;
  if (!stop) return Stop();
  waiting_.assign_range(std::views::reverse(instruments_.next_used(view)));
  return Drive(stop->x, stop->y);
}

bool SiteBySite::is_usable(std::uint32_t site, const RoverView& view) const {
  return router().island(site) == router().island(view.site) && instruments_.can_measure(site) &&
         !is_exit(briefing_, site);
}

bool SiteBySite::has_time_for(std::uint32_t site, Ticks drive, const RoverView& view) const {
  const Ticks onward =
      briefing_.must_finish ? router().time_to_finish(sites().position(site)) : Ticks(0);
  if (drive >= never || drive + instruments_.stop_time(view) > view.time_left - onward)
    return false;
  if (!view.forecast.has_waits()) return true;
  Forecast ahead = view.forecast;
  ahead.drive(drive);
  ahead.wait(briefing_.decision_time);
  for (const std::size_t i : instruments_.next_used(view)) ahead.measure(briefing_.instruments[i]);
  return briefing_.must_finish ? ahead.reaches_finish(onward) : ahead.is_in_time();
}

bool is_exit(const RoverBriefing& briefing, std::uint32_t site) {
  const Router& router = briefing.map.router();
  return router.has_finish() && !briefing.must_finish &&
         router.time_to_finish(briefing.map.sites().position(site)) == Ticks(0);
}

}  // namespace sortie
