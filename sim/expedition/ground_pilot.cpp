#include "sim/expedition/ground_pilot.hpp"

#include <algorithm>
#include <utility>

#include "sim/config/errors.hpp"
#include "sim/expedition/obstacles.hpp"
#include "sim/expedition/route.hpp"

namespace sortie {

GroundPilot::Command GroundPilot::act() {
  if (std::exchange(has_asked_, false)) make_plan();
  if (!plan_.empty() && obstacle(plan_.front(), briefing_, view(true)).empty()) {
    const Action action = plan_.front();
    plan_.pop_front();
    trace(action);
    return std::visit([](const auto& each) { return Command(each); }, action);
  }
  if (!plan_.empty()) carried_.reset();
  plan_.clear();
  has_asked_ = true;
  return AskGround();
}

void GroundPilot::note_samples() {
  const std::vector<Product>& products = fleet_.log.rovers[rover_.index()].products;
  for (; products_seen_ < products.size(); ++products_seen_) {
    const Product& product = products[products_seen_];
    if (product.kind == Product::sample && !product.is_dropped) unheard_.insert(products_seen_);
  }
}

void GroundPilot::learn(const SentSample& sample, bool is_new) {
  note_samples();
  if (sample.rover == rover_.index()) unheard_.erase(sample.product);
  PolicyPilot::learn(sample, is_new);
}

void GroundPilot::make_plan() {
  note_samples();
  const std::vector<Product>& products = fleet_.log.rovers[rover_.index()].products;
  pending_.clear();
  for (const std::uint32_t index : unheard_) {
    const Product& product = products[index];
    const bool has_rock = briefing_.instruments[product.instrument].is_for_rocks();
    pending_.push_back({product.instrument, product.site,
                        has_rock ? std::optional<std::uint32_t>(product.rock) : std::nullopt});
  }
  RoverView ahead = view(true);
  uses_left_.assign_range(ahead.uses_left);
  ahead.uses_left = uses_left_;

  for (bool goes_on = true; goes_on;) {
    ahead.pending = pending_;
    const bool is_carried = carried_.has_value();
    const Action action = is_carried ? *std::exchange(carried_, std::nullopt) : ask(ahead);
    if (const std::string why = obstacle(action, briefing_, ahead); !why.empty()) {
      if (is_carried) continue;
      if (plan_.empty()) throw InputError(why);
      break;
    }
    goes_on = std::visit([&](const auto& each) { return add(each, ahead); }, action) &&
              ahead.forecast.is_in_time() && ahead.forecast.left_of_plan() > Ticks(0);
    ahead.time = ahead.forecast.clock();
    ahead.time_left = briefing_.time_budget - ahead.time;
  }
  rover_.tracer().record(rover_.now(), "plan", [&](Event& event) {
    event.detail = Value::Table{{"actions", plan_.size()}};
  });
}

bool GroundPilot::add(const Drive& drive, RoverView& view) {
  const Ticks whole = briefing_.map.router().time(view.position, {drive.x, drive.y});
  const Ticks driven = view.forecast.drive_within_plan(whole);
  if (driven < whole && view.forecast.is_in_time()) {
    const Position part = part_of(drive, view.position, driven, whole);
    if (driven > Ticks(0)) plan_.emplace_back(Drive(part.x, part.y));
    carried_ = drive;
    return false;
  }
  plan_.emplace_back(drive);
  const Sites& sites = briefing_.map.sites();
  const std::uint32_t site = sites.nearest({drive.x, drive.y});
  const std::span<const std::uint16_t> classes = briefing_.map.class_ids();
  if (site != view.site)
    view.class_id = classes.empty() ? std::nullopt : class_id_of(classes[site]);
  view.site = site;
  view.position =
      briefing_.map.router().is_straight() ? Position{drive.x, drive.y} : sites.position(site);
  return true;
}

/// On a grid it ends the step that is under way.
Position GroundPilot::part_of(const Drive& drive, Position from, Ticks driven, Ticks whole) const {
  const Router& router = briefing_.map.router();
  if (router.is_straight())
    return part_way(from, {drive.x, drive.y}, to_seconds(driven) / to_seconds(whole));
  const Sites& sites = briefing_.map.sites();
  std::uint32_t at = sites.nearest(from);
  for (const std::uint32_t next : router.search().path(at, sites.nearest({drive.x, drive.y}))) {
    if (driven <= Ticks(0)) break;
    driven -= router.search().entering(next)[heading_between(sites.cell(at), sites.cell(next))];
    at = next;
  }
  return sites.position(at);
}

bool GroundPilot::add(const Measure& measure, RoverView& view) {
  const Instrument& instrument = briefing_.instruments[measure.instrument];
  if (!plan_.empty() && !view.forecast.starts_within_plan(instrument)) {
    carried_ = measure;
    return false;
  }
  plan_.emplace_back(measure);
  view.forecast.measure(instrument);
  if (instrument.uses != unlimited_samples) --uses_left_[measure.instrument];
  if (view.samples_left != unlimited_samples) --view.samples_left;
  view.free_storage = std::max(view.free_storage - instrument.bytes, 0.0);
  const std::uint32_t site = measure.rock ? briefing_.map.rocks()[*measure.rock].site : view.site;
  pending_.push_back({measure.instrument, site, measure.rock});
  return true;
}

bool GroundPilot::add(const Wait& wait, RoverView& view) {
  if (wait.seconds == 0) return false;
  plan_.emplace_back(wait);
  view.forecast.wait(to_ticks(std::min(wait.seconds, longest_seconds)));
  return true;
}

bool GroundPilot::add(const Stop& stop, RoverView& /*view*/) {
  plan_.emplace_back(stop);
  return false;
}

}  // namespace sortie
