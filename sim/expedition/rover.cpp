#include "sim/expedition/rover.hpp"

#include <algorithm>
#include <string>

namespace sortie {

Rover::Rover(Fleet& fleet, std::uint32_t index, RoverOverview* overview)
    : fleet_(fleet),
      plan_(fleet.plan),
      engine_(fleet.engine),
      index_(index),
      log_(fleet.log.rovers[index]),
      overview_(overview),
      tracer_(fleet.trace, index + 1),
      budget_(plan_.deadline, plan_.sample_budget),
      checkpoints_(plan_.checkpoints),
      route_(plan_, index, RandomStream(fleet.trial, Purpose("route"), index)),
      heading_(route_.first_heading()),
      class_ids_(plan_.map->classes.size(), unmet) {
  if (!fleet.relay) return;
  storage_.emplace(fleet.relay->link(), index, plan_.storage_bytes.value_or(Storage::unlimited));
}

void Rover::spend(Activity activity, Ticks duration) {
  engine_.spend(duration);
  book(activity);
}

void Rover::book(Activity activity) {
  TimeUse& use = log_.time_use;
  if (overview_ != nullptr && now() > use.clock) overview_->spent(activity, {use.clock, now()});
  const auto book_to = [&](Ticks time) {
    use[activity] += time - use.clock;
    use.clock = time;
  };
  checkpoints_.pass(now(), [&](Ticks checkpoint) {
    book_to(checkpoint);
    log_.at_checkpoints.push_back(use);
  });
  book_to(now());
}

bool Rover::end_wait(Activity activity, bool in_vain) {
  if (const Ticks since = log_.time_use.clock; since < now()) {
    tracer_.record(now(), "wait", [&](Event& event) {
      event.detail = Value::Table{{"for", activity == Activity::ground_wait ? "ground" : "storage"},
                                  {"since", to_seconds(since)}};
    });
  }
  book(activity);
  is_done_ = in_vain || !budget_.allows(now() + plan_.sample_cost);
  return !is_done_;
}

bool Rover::advance() {
  if (is_done_ || !budget_.has_samples() || !drive_to_next_site()) return false;
  if (!plan_.map->regions.empty() && log_.region_change == never) note_region();

  const Ticks arrival = now();
  if (plan_.mode == OperatingMode::ground && !ask_ground()) return false;
  spend(Activity::compute, plan_.decision_time);
  decision_time_ = now() - arrival;
  if (plan_.mode == OperatingMode::shared) {
    news_until_ = plan_.relay->passes.last_open(now()) - 2 * plan_.light_time();
  }
  ++log_.time_use.encounters;
  return true;
}

bool Rover::drive_to_next_site() {
  while (const std::optional<Route::Step> step = route_.next()) {
    label_ = fleet_.terrain.label(step->cell);
    const Ticks drive = plan_.crossing(label_)[step->heading];
    if (!budget_.allows(now() + drive + plan_.decision_time + plan_.sample_cost)) return false;
    spend(Activity::drive, drive);
    cell_ = step->cell;
    heading_ = step->heading;
    if (overview_ != nullptr) overview_->drove(*step);
    if (label_ != Terrain::unmapped && !step->is_retraced) return true;
  }
  return false;
}

void Rover::note_region() {
  const std::size_t region = plan_.map->region_of(cell_);
  if (log_.time_use.encounters == 0) first_region_ = region;
  if (region == first_region_) return;
  log_.region_change = now();
  tracer_.record(now(), "change");
}

/// The request queues behind the rover's samples, so the team has seen them all when it decides.
bool Rover::ask_ground() {
  store({Product::request, cell_, plan_.request_bytes, now()});
  if (!fleet_.relay->link().wait_until_sent(index_, log_.queued.size() - 1)) {
    return end_wait(Activity::ground_wait, true);
  }
  news_until_ = now();
  const Ticks command = now() + 2 * plan_.light_time() + plan_.planning_delay;
  const Ticks heard = plan_.relay->passes.from(command).start;
  engine_.spend(std::min(heard, plan_.deadline) - now());
  return end_wait(Activity::ground_wait, heard > now());
}

const std::vector<Outcome>& Rover::news() {
  news_.clear();
  if (news_until_ <= news_read_until_) return news_;
  news_read_until_ = news_until_;
  for (const SentSample& sample : fleet_.relay->samples_sent(news_until_).subspan(news_read_)) {
    if (sample.time > news_until_) break;
    ++news_read_;
    if (!mark_known(sample.spot)) continue;
    news_.push_back({class_id(sample.label), sample.success});
    tracer_.record(now(), "news", [&](Event& event) {
      describe(fleet_.log.rovers[sample.rover].products[sample.product], event);
      event.detail = Value::Table{{"from", std::to_string(sample.rover + 1)}};
    });
  }
  return news_;
}

Situation Rover::situation() const {
  return budget_.situation(
      now(), plan_.crossing(label_)[heading_] + decision_time_,
      plan_.sample_cost + (would_scan() ? plan_.stops->most_time() : Ticks(0)));
}

bool Rover::settle(const Decision& decision) {
  tracer_.record_decision(now(), decision, budget_, [&](Event& event) {
    const MapGrid& grid = plan_.map->grid;
    event.site = grid.index(cell_);
    event.cue = plan_.map->classes[label_];
    event.detail = Value::Table{{"x", grid.x.place(cell_.column)}, {"y", grid.y.place(cell_.row)}};
  });
  if (!decision.sample || !plan_.storage_bytes || plan_.drops_when_full) return decision.sample;
  const std::int64_t bytes = plan_.sample_bytes + (would_scan() ? plan_.stops->most_bytes() : 0);
  return end_wait(Activity::storage_wait, !storage_->wait_for_room(bytes));
}

Outcome Rover::sample() {
  const bool scans = would_scan();
  spend(Activity::sample, plan_.sample_cost);
  budget_.take_sample();
  Product product{Product::sample, cell_, plan_.sample_bytes, now()};
  product.spot = fleet_.spots.find_or_add(plan_.map->grid.index(cell_), fleet_.spots.size());
  product.label = label_;
  product.success = fleet_.terrain.outcome(cell_);
  store(product);
  // A policy on Earth must wait for the reading to get there, and then has it as news.
  was_new_ = plan_.mode != OperatingMode::ground && mark_known(product.spot);
  if (scans) scan(product);
  return {class_id(label_), product.success};
}

void Rover::log(const Alarm& /*alarm*/) {
  log_.alarms.push_back(now());
  tracer_.record(now(), "alarm");
}

/// A scan is left out if it might overrun the deadline, or if the spot is known to be done.
bool Rover::would_scan() const {
  if (!plan_.stops || !plan_.stops->stops_at[label_]) return false;
  const std::uint32_t* spot = fleet_.spots.find(plan_.map->grid.index(cell_));
  if (spot != nullptr && is_known(*spot)) return false;
  return budget_.allows(now() + plan_.sample_cost + plan_.stops->most_time());
}

/// A scan shares nothing with other rovers. So unless it is traced, it is worked out at its start,
/// and the fleet holds only one raster at a time.
void Rover::scan(Product product) {
  SoloClock apart;
  Clock& clock = tracer_.is_watched() ? static_cast<Clock&>(engine_) : apart;
  const StopResult& stop = log_.stops.emplace_back(
      plan_.stops->run(fleet_.trial, plan_.map->grid.index(cell_), clock, tracer_));
  spend(Activity::raster, apart.now());
  product.kind = Product::raster;
  product.bytes = stop.bytes;
  product.made = now();
  store(product);
}

/// A request takes no room.
void Rover::store(Product product) {
  constexpr std::array events{"reading", "raster_stop", "request"};
  tracer_.record(now(), events[product.kind], [&](Event& event) { describe(product, event); });
  const std::int64_t room = product.kind == Product::request ? 0 : product.bytes;
  product.is_dropped = storage_ && plan_.drops_when_full && !storage_->has_room(room);
  if (!storage_) product.sent = now();
  log_.products.push_back(product);
  if (product.is_dropped) {
    tracer_.record(now(), "drop", [&](Event& event) {
      event.site = plan_.map->grid.index(product.cell);
      event.detail =
          Value::Table{{"product", Product::kind_names[product.kind]}, {"bytes", product.bytes}};
    });
  } else if (storage_) {
    log_.queued.push_back(log_.products.size() - 1);
    storage_->store(product.bytes, room);
  }
}

void Rover::describe(const Product& product, Event& event) const {
  event.site = plan_.map->grid.index(product.cell);
  event.detail = Value::Table{{"bytes", product.bytes}};
  if (product.kind != Product::sample) return;
  event.cue = plan_.map->classes[product.label];
  event.reading = product.success ? 1 : 0;
}

std::size_t Rover::class_id(std::uint32_t label) {
  if (class_ids_[label] == unmet) class_ids_[label] = classes_met_++;
  return class_ids_[label];
}

bool Rover::is_known(std::uint32_t spot) const {
  return spot < known_spots_.size() ? known_spots_[spot] : own_spots_.contains(spot);
}

bool Rover::mark_known(std::uint32_t spot) {
  if (plan_.mode == OperatingMode::onboard) return own_spots_.insert(spot);
  if (spot >= known_spots_.size()) known_spots_.resize(2 * spot + 64);
  const bool is_new = !known_spots_[spot];
  known_spots_[spot] = true;
  return is_new;
}

}  // namespace sortie
