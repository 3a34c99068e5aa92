#include "sim/expedition/rover.hpp"

#include <algorithm>
#include <string>

#include "sim/system/interruption.hpp"

namespace sortie {

Rover::Rover(Fleet& fleet, std::uint32_t index, RoverObserver* observer)
    : fleet_(fleet),
      plan_(fleet.plan),
      index_(index),
      log_(fleet.log.rovers[index]),
      observer_(observer),
      radio_(plan_, fleet.relay, index, log_.products, observer),
      route_(plan_, index, RandomStream(fleet.trial, Purpose("route"), index)),
      heading_(route_.first_heading()),
      samples_left_(plan_.sample_budget),
      class_ids_(plan_.map->classes.size(), unmet) {}

void Rover::spend(Activity activity, Ticks duration) {
  TimeUse& time_use = log_.time_use;
  const Ticks end = now() + duration;
  if (observer_ != nullptr && duration > Ticks(0)) observer_->spent(activity, {now(), end});
  const auto pass_to = [&](Ticks time) {
    time_use[activity] += time - time_use.clock;
    time_use.clock = time;
  };
  for (const Ticks checkpoint : std::span(plan_.checkpoints).subspan(log_.at_checkpoints.size())) {
    if (checkpoint > end) break;
    pass_to(checkpoint);
    log_.at_checkpoints.push_back(time_use);
  }
  pass_to(end);
}

bool Rover::wait_until(Ticks time, Activity activity) {
  spend(activity, std::min(time, plan_.deadline) - now());
  is_done_ = time + plan_.sample_cost > plan_.deadline;
  return !is_done_;
}

bool Rover::advance() {
  if (is_done_ || samples_left_ == 0 || !drive_to_next_site()) return false;
  if (log_.time_use.encounters % 256 == 255) throw_if_interrupted();
  if (!plan_.map->regions.empty() && log_.region_change == never) note_region();

  const Ticks arrival = now();
  if (plan_.mode == OperatingMode::ground && !ask_ground()) return false;
  spend(Activity::compute, plan_.decision_time);
  decision_time_ = now() - arrival;
  if (plan_.mode == OperatingMode::shared) {
    news_until_ = fleet_.relay->plan.passes.last_in_view(now()) - 2 * plan_.light_time();
  }
  ++log_.time_use.encounters;
  return true;
}

bool Rover::drive_to_next_site() {
  while (const std::optional<Route::Step> step = route_.next()) {
    label_ = fleet_.terrain.label(step->cell);
    const Ticks drive = plan_.crossing(label_)[step->heading];
    if (now() + drive + plan_.decision_time + plan_.sample_cost > plan_.deadline) return false;
    spend(Activity::drive, drive);
    cell_ = step->cell;
    heading_ = step->heading;
    if (observer_ != nullptr) observer_->drove(*step);
    if (label_ != Terrain::unmapped && !step->is_retraced) return true;
  }
  return false;
}

void Rover::note_region() {
  const std::size_t region = plan_.map->region_of(cell_);
  if (log_.time_use.encounters == 0) first_region_ = region;
  if (region == first_region_) return;
  log_.region_change = now();
  if (observer_ != nullptr) observer_->noted(now(), "change");
}

/// The request queues behind the rover's samples, so the team has seen them all when it decides.
bool Rover::ask_ground() {
  radio_.store({Product::request, cell_, plan_.request_bytes, now()});
  const Ticks sent = radio_.wait_until_empty();
  if (sent == never) return wait_until(never, Activity::ground_wait);
  news_until_ = sent;
  const Ticks command = sent + 2 * plan_.light_time() + plan_.planning_delay;
  return wait_until(fleet_.relay->plan.passes.from(command).start, Activity::ground_wait);
}

const std::vector<Outcome>& Rover::news() {
  news_.clear();
  if (news_until_ <= news_read_until_) return news_;
  news_read_until_ = news_until_;
  fleet_.relay->engine.wait_past(news_until_);
  const std::vector<Dispatch>& dispatches = fleet_.relay->dispatches;
  arrivals_.clear();
  while (dispatches_read_ < dispatches.size() && dispatches[dispatches_read_].sent <= news_until_) {
    arrivals_.push_back(dispatches[dispatches_read_++]);
  }
  std::ranges::sort(arrivals_, {}, &Dispatch::order);
  for (const Dispatch& dispatch : arrivals_) {
    const Product& sample = fleet_.log.rovers[dispatch.rover].products[dispatch.product];
    if (!mark_known(sample.spot)) continue;
    news_.push_back({class_id(sample.label), sample.success});
    if (observer_ != nullptr) observer_->heard(now(), {dispatch.rover, dispatch.product});
  }
  return news_;
}

Situation Rover::situation() const {
  return {plan_.crossing(label_)[heading_] + decision_time_,
          plan_.sample_cost + (would_scan() ? plan_.stops->most_time() : Ticks(0)),
          plan_.deadline - now(), samples_left_};
}

bool Rover::settle(const Decision& decision) {
  if (observer_ != nullptr) observer_->decided(now(), {cell_, label_, decision, samples_left_});
  if (!decision.sample || plan_.drops_when_full) return decision.sample;
  const std::int64_t bytes = plan_.sample_bytes + (would_scan() ? plan_.stops->most_bytes() : 0);
  return wait_until(radio_.wait_for_room(bytes, now()), Activity::storage_wait);
}

Outcome Rover::sample() {
  const bool scans = would_scan();
  spend(Activity::sample, plan_.sample_cost);
  if (samples_left_ != unlimited_samples) --samples_left_;
  Product product{Product::sample, cell_, plan_.sample_bytes, now()};
  product.spot =
      fleet_.spots.try_emplace(plan_.map->grid.index(cell_), fleet_.spots.size()).first->second;
  product.label = label_;
  product.success = fleet_.terrain.outcome(cell_);
  radio_.store(product);
  // A policy on Earth must wait for the reading to get there, and then has it as news.
  was_new_ = plan_.mode != OperatingMode::ground && mark_known(product.spot);
  if (scans) scan(product);
  return {class_id(label_), product.success};
}

void Rover::log(const Alarm& /*alarm*/) {
  log_.alarms.push_back(now());
  if (observer_ != nullptr) observer_->noted(now(), "alarm");
}

/// A scan is left out if it might overrun the deadline, or if the spot is known to be done.
bool Rover::would_scan() const {
  if (!plan_.stops || !plan_.stops->stops_at[label_]) return false;
  const auto spot = fleet_.spots.find(plan_.map->grid.index(cell_));
  const bool is_known = spot != fleet_.spots.end() && spot->second < known_spots_.size() &&
                        known_spots_[spot->second];
  return !is_known && now() + plan_.sample_cost + plan_.stops->most_time() <= plan_.deadline;
}

void Rover::scan(Product product) {
  const StopResult& stop = log_.stops.emplace_back(plan_.stops->run(
      fleet_.trial, plan_.map->grid.index(cell_), now(),
      observer_ != nullptr ? observer_->scan_trace() : nullptr, std::to_string(index_ + 1)));
  spend(Activity::raster, stop.time_used);
  product.kind = Product::raster;
  product.bytes = stop.bytes;
  product.made = now();
  radio_.store(product);
}

std::size_t Rover::class_id(std::uint32_t label) {
  if (class_ids_[label] == unmet) class_ids_[label] = classes_met_++;
  return class_ids_[label];
}

bool Rover::mark_known(std::uint32_t spot) {
  if (spot >= known_spots_.size()) known_spots_.resize(2 * spot + 64);
  const bool is_new = !known_spots_[spot];
  known_spots_[spot] = true;
  return is_new;
}

}  // namespace sortie
