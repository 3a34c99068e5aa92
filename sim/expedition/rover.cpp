#include "sim/expedition/rover.hpp"

#include <algorithm>
#include <string>

#include <boost/random/normal_distribution.hpp>

#include "sim/config/errors.hpp"

namespace sortie {

Rover::Rover(Fleet& fleet, std::uint32_t index, Position start, RoverOverview* overview)
    : fleet_(fleet),
      plan_(fleet.plan),
      ground_(fleet.ground),
      sites_(ground_.sites()),
      engine_(fleet.engine),
      index_(index),
      log_(fleet.log.rovers[index]),
      overview_(overview),
      tracer_(fleet.trace, index + 1),
      budget_(plan_.deadline, plan_.sample_budget),
      checkpoints_(plan_.checkpoints) {
  for (const Instrument& instrument : plan_.instruments) {
    if (instrument.every > 0) due_.emplace_back(uses_left_.size(), instrument.every);
    uses_left_.push_back(instrument.uses);
  }
  move_to(start);
  if (overview_ != nullptr) overview_->drove(start, true);
  if (!fleet.relay) return;
  storage_.emplace(fleet.relay->link(), index, plan_.storage_bytes.value_or(Storage::unlimited));
}

void Rover::spend(Activity activity, Ticks duration, double metres) {
  engine_.spend(duration);
  book(activity, metres);
}

void Rover::book(Activity activity, double metres) {
  TimeUse& use = log_.time_use;
  if (overview_ != nullptr && now() > use.clock) overview_->spent(activity, {use.clock, now()});
  const auto book_to = [&](Ticks time, double part) {
    use[activity] += time - use.clock;
    use.clock = time;
    use.metres += part;
    metres -= part;
  };
  checkpoints_.pass(now(), [&](Ticks checkpoint) {
    const double share = to_seconds(checkpoint - use.clock) / to_seconds(now() - use.clock);
    book_to(checkpoint, now() > use.clock ? metres * share : metres);
    log_.at_checkpoints.push_back(use);
  });
  book_to(now(), metres);
}

bool Rover::end_wait(Activity activity, bool in_vain, Ticks reserve) {
  if (const Ticks since = log_.time_use.clock; since < now()) {
    tracer_.record(now(), "wait", [&](Event& event) {
      event.detail = Value::Table{{"for", activity == Activity::ground_wait ? "ground" : "storage"},
                                  {"since", to_seconds(since)}};
    });
  }
  book(activity);
  is_done_ = in_vain || now() + reserve > last_moment();
  return !is_done_;
}

/// The link cannot wake it at a time, so it looks again after each eighth of a transfer.
bool Rover::wait_before_leaving(std::int64_t bytes, const std::function<bool()>& is_over) {
  const Ticks pause =
      to_ticks(std::clamp(bytes / plan_.relay->bandwidth / 8, 0.01, longest_seconds));
  const Ticks leave = last_moment();
  for (engine_.finish_tick(); !is_over(); engine_.finish_tick()) {
    if (now() >= leave) return false;
    engine_.spend(std::min(plan_.relay->passes.from(now()).start + pause, leave) - now());
  }
  return true;
}

void Rover::perform(const Wait& wait) {
  const Ticks duration = to_ticks(std::min(wait.seconds, longest_seconds));
  is_done_ = now() + duration > last_moment();
  if (!is_done_) spend(Activity::idle, duration);
}

void Rover::arrive(Ticks reserve) {
  if (!plan_.map->regions.empty() && log_.region_change == never) note_region();
  const Ticks arrival = now();
  if (plan_.mode == OperatingMode::ground && !ask_ground(reserve)) return;
  spend(Activity::compute, plan_.decision_time);
  decision_time_ = now() - arrival;
  ++log_.time_use.encounters;
}

void Rover::note_region() {
  const std::size_t region = plan_.map->region_of(site_);
  if (log_.time_use.encounters == 0) first_region_ = region;
  if (region == first_region_) return;
  log_.region_change = now();
  tracer_.record(now(), "change");
}

/// The request queues behind the rover's samples, so the team has seen them all when it decides.
bool Rover::ask_ground(Ticks reserve) {
  store({Product::request, site_, plan_.request_bytes, now()});
  Link& link = fleet_.relay->link();
  const std::uint32_t request = log_.queued.size() - 1;
  const auto is_sent = [&] { return link.pieces_sent(index_) > request; };
  if (!(plan_.must_finish() ? wait_before_leaving(plan_.request_bytes, is_sent)
                            : link.wait_until_sent(index_, request))) {
    return end_wait(Activity::ground_wait, true, reserve);
  }
  news_until_ = now();
  const Ticks command = now() + 2 * plan_.light_time() + plan_.planning_delay;
  const Ticks heard = plan_.relay->passes.from(command).start;
  engine_.spend(std::min(heard, last_moment()) - now());
  return end_wait(Activity::ground_wait, heard > now(), reserve);
}

void Rover::listen() {
  if (plan_.mode == OperatingMode::shared) {
    news_until_ = plan_.relay->passes.last_open(now()) - 2 * plan_.light_time();
  }
  if (news_until_ <= news_read_until_) return;
  news_read_until_ = news_until_;
  for (const SentSample& sample : fleet_.relay->samples_sent(news_until_).subspan(news_read_)) {
    if (sample.time > news_until_) break;
    ++news_read_;
    // Unlike an outcome, a layer reads a little differently each time.
    const bool is_new = mark_known(sample.spot);
    const bool has_it = plan_.mode == OperatingMode::shared && sample.rover == index_;
    if (!is_new && (has_it || plan_.instruments[sample.instrument].layers.empty())) continue;
    heard_.push_back({sample, is_new});
    tracer_.record(now(), "news", [&](Event& event) {
      describe(fleet_.log.rovers[sample.rover].products[sample.product], sample.rover, event);
      event.detail = Value::Table{{"from", std::to_string(sample.rover + 1)}};
    });
  }
}

Ticks Rover::sample_cost(std::size_t instrument) const {
  return plan_.instruments[instrument].cost +
         (would_scan(instrument) ? plan_.stops->most_time() : Ticks(0));
}

double Rover::free_storage() { return plan_.storage_bytes ? storage_->room() : HUGE_VAL; }

void Rover::raise_alarm() {
  log_.alarms.push_back(now());
  tracer_.record(now(), "alarm");
}

void Rover::perform(const Measure& measure) {
  const Instrument& instrument = plan_.instruments[measure.instrument];
  is_done_ = now() + instrument.cost > last_moment();
  if (is_done_) return;
  if (plan_.storage_bytes && !plan_.drops_when_full) {
    const std::int64_t bytes =
        instrument.bytes + (would_scan(measure.instrument) ? plan_.stops->most_bytes() : 0);
    const bool has_room =
        plan_.must_finish() ? wait_before_leaving(bytes, [&] { return storage_->has_room(bytes); })
                            : storage_->wait_for_room(bytes);
    if (!end_wait(Activity::storage_wait, !has_room, instrument.cost)) return;
  }
  sample(measure.instrument, would_scan(measure.instrument));
}

std::uint32_t Rover::spot_key(std::size_t instrument) const {
  return site_ + (plan_.instruments[instrument].reads_outcome ? 0 : instrument + 1) * sites_.size();
}

void Rover::sample(std::size_t instrument, bool scans) {
  const Instrument& used = plan_.instruments[instrument];
  spend(Activity::sample, used.cost);
  budget_.take_sample();
  if (used.uses != unlimited_samples) --uses_left_[instrument];
  Product product{Product::sample, site_, used.bytes, now()};
  product.spot = fleet_.spots.find_or_add(spot_key(instrument), fleet_.spots.size());
  product.first_value = log_.values.size();
  product.label = label_;
  product.instrument = instrument;
  product.has_outcome = used.reads_outcome && label_ != Terrain::unmapped;
  product.success = product.has_outcome && ground_.terrain().outcome(site_);
  if (!used.layers.empty()) read_layers(product);
  store(product);
  // A policy on Earth must wait for the reading to get there, and then has it as news.
  if (plan_.mode != OperatingMode::ground) {
    const auto place = static_cast<std::uint32_t>(log_.products.size() - 1);
    heard_.push_back(
        {{now(), product.spot, index_, place, product.label, product.instrument, product.success},
         mark_known(product.spot)});
  }
  if (scans) scan(product);
}

/// Noise depends on the trial, site, instrument and repeat alone, so that policies are paired.
void Rover::read_layers(const Product& product) {
  const Instrument& used = plan_.instruments[product.instrument];
  fleet_.repeats.resize(fleet_.spots.size());
  const std::string repeat = std::to_string(fleet_.repeats[product.spot]++);
  RandomStream random(ground_.trial(), Purpose("noise").of(used.name).of(repeat), site_);
  boost::random::normal_distribution<double> normal;
  for (const std::size_t layer : used.layers) {
    const double truth = (*ground_.terrain().layers[layer])[site_];
    log_.values.push_back(used.noise > 0 ? truth + used.noise * normal(random) : truth);
  }
}

/// A scan is left out if it might overrun the deadline, or if the spot is known to be done.
bool Rover::would_scan(std::size_t instrument) const {
  if (!plan_.stops || label_ == Terrain::unmapped || !plan_.stops->stops_at[label_]) return false;
  const std::uint32_t* spot = fleet_.spots.find(spot_key(instrument));
  if (has_scanned_here_ || (spot != nullptr && is_known(*spot))) return false;
  return now() + plan_.instruments[instrument].cost + plan_.stops->most_time() <= last_moment();
}

/// A scan shares nothing with other rovers. So unless it is traced, it is worked out at its start,
/// and the fleet holds only one raster at a time.
void Rover::scan(Product product) {
  SoloClock apart;
  Clock& clock = tracer_.is_watched() ? static_cast<Clock&>(engine_) : apart;
  const StopResult& stop =
      log_.stops.emplace_back(plan_.stops->run(ground_.trial(), site_, clock, tracer_));
  spend(Activity::raster, apart.now());
  has_scanned_here_ = true;
  product.kind = Product::raster;
  product.bytes = stop.bytes;
  product.made = now();
  store(product);
}

/// A request takes no room.
void Rover::store(Product product) {
  constexpr std::array events{"reading", "raster_stop", "request"};
  if (++fleet_.products > 2 * most_products) {
    throw InputError("the rovers made more samples, scans and requests than a mission may hold");
  }
  tracer_.record(now(), events[product.kind],
                 [&](Event& event) { describe(product, index_, event); });
  const std::int64_t room = product.kind == Product::request ? 0 : product.bytes;
  product.is_dropped = storage_ && plan_.drops_when_full && !storage_->has_room(room);
  if (!storage_) product.sent = now();
  log_.products.push_back(product);
  if (product.is_dropped) {
    tracer_.record(now(), "drop", [&](Event& event) {
      event.site = product.site;
      event.detail =
          Value::Table{{"product", Product::kind_names[product.kind]}, {"bytes", product.bytes}};
    });
  } else if (storage_) {
    log_.queued.push_back(log_.products.size() - 1);
    storage_->store(product.bytes, room);
  }
}

void Rover::describe(const Product& product, std::size_t rover, Event& event) const {
  event.site = product.site;
  event.detail = Value::Table{{"bytes", product.bytes}};
  if (product.kind != Product::sample) return;
  if (product.label != Terrain::unmapped) event.cue = plan_.map->classes[product.label];
  Value::List values;
  fleet_.log.each_reading(plan_, rover, product,
                          [&](const Reading& reading) { values.emplace_back(reading.value); });
  event.reading = values.size() == 1 ? values.front() : Value(values);
  if (!plan_.names_instruments) return;
  event.detail.field("instrument") = plan_.instruments[product.instrument].name;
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
