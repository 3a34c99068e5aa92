#include "sim/expedition/route_follower.hpp"

#include <cstdlib>
#include <utility>

namespace sortie {

TransectBriefing brief_follower(const ExpeditionPlan& plan, Heading heading, RandomStream random) {
  return {plan.driving.classes.back().steps[heading] + plan.decision_time,
          plan.instruments[plan.sampler()].cost, random};
}

RouteFollower::RouteFollower(const Fleet& fleet, Rover& rover, Route& route,
                             const PolicyMaker<TransectPolicy>& maker, RandomStream random)
    : plan_(fleet.plan),
      ground_(fleet.ground),
      rover_(rover),
      route_(route),
      sampler_(plan_.sampler()),
      policy_(maker.make(brief_follower(plan_, route.first_heading(), random))),
      heading_(route.first_heading()),
      class_ids_(plan_.map->classes.size() + 1, unmet) {}

std::variant<RouteStep, Measure, Stop> RouteFollower::act() {
  if (!rover_.budget().has_samples() || rover_.uses_left()[sampler_] == 0) return Stop();
  if (std::exchange(is_at_stop_, false) && decides_to_sample()) return Measure(sampler_);
  if (const std::optional<RouteStep> step = next_step()) return *step;
  return Stop();
}

bool RouteFollower::decides_to_sample() {
  const std::uint32_t label = rover_.label();
  const Ticks search = ground_.going(rover_.site(), label).steps[heading_] + rover_.decision_time();
  const Decision decision = policy_->decide(
      {class_id(label)},
      rover_.budget().situation(rover_.now(), search, rover_.sample_cost(sampler_)));
  rover_.tracer().record_decision(rover_.now(), decision, rover_.budget(), [&](Event& event) {
    event.site = rover_.site();
    if (label != Terrain::unmapped) event.cue = plan_.map->classes[label];
    event.detail = Value::Table{{"x", rover_.position().x}, {"y", rover_.position().y}};
  });
  pass_on_alarm();
  return decision.sample;
}

/// Cells that cannot be reached are left out, and the rover finds its way to the next that can. It
/// gives up on a route that goes on for ever without one.
std::optional<RouteStep> RouteFollower::next_step() {
  const Sites& sites = ground_.sites();
  const Instrument& sampler = plan_.instruments[sampler_];
  for (std::size_t skipped = 0; skipped < 16 * sites.size(); ++skipped) {
    const std::optional<Route::Step> next = route_.next();
    if (!next) break;
    const std::uint32_t site = sites.grid.index(next->cell);
    std::optional heading = next->heading;
    if (ground_.has_obstacles()) {
      const Router& router = ground_.known().router();
      if (router.island(site) != router.island(rover_.site())) continue;
      const MapCell here = sites.cell(rover_.site());
      const int across = std::abs(here.column - next->cell.column);
      const int along = std::abs(here.row - next->cell.row);
      if (across + along > 0) heading = heading_between(here, next->cell);
      if (std::max(across, along) > 1 || (heading == diagonal && plan_.driving.moves == 4))
        heading.reset();
    }
    const std::uint32_t label = ground_.terrain().label(site);
    heading_ = next->heading;
    is_at_stop_ = !next->is_retraced && ground_.can_measure(sampler, site, label);
    return RouteStep{site, label, heading, is_at_stop_, next->is_waypoint, sampler.cost};
  }
  return std::nullopt;
}

void RouteFollower::learn(const SentSample& sample, bool is_new) {
  if (!is_new) return;
  if (sample.instrument != sampler_ && !plan_.instruments[sample.instrument].reads_outcome) return;
  policy_->learn({class_id(sample.label), sample.success});
  pass_on_alarm();
}

std::size_t RouteFollower::class_id(std::uint32_t label) {
  std::uint32_t& id = class_ids_[std::min<std::size_t>(label, class_ids_.size() - 1)];
  if (id == unmet) id = classes_met_++;
  return id;
}

void RouteFollower::pass_on_alarm() {
  if (!policy_->has_alarm()) return;
  policy_->take_alarm();
  rover_.raise_alarm();
}

}  // namespace sortie
