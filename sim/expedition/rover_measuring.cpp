// A rover's measurements and scans, and the data that they make.
#include <algorithm>
#include <string>

#include <boost/random/normal_distribution.hpp>

#include "sim/config/errors.hpp"
#include "sim/expedition/rover.hpp"

namespace sortie {
namespace {

/// A request goes behind the most urgent data, and before the rest.
int priority_of(const ExpeditionPlan& plan, const Product& product) {
  if (product.kind != Product::request) return plan.instruments[product.instrument].priority;
  return std::ranges::max_element(plan.instruments, {}, &Instrument::priority)->priority;
}

}  // namespace

Ticks Rover::sample_cost(std::size_t instrument) const {
  return plan_.instruments[instrument].cost +
         (would_scan(instrument) ? plan_.stops->most_time() : Ticks(0));
}

double Rover::free_storage() { return plan_.storage_bytes ? storage_->room() : HUGE_VAL; }

void Rover::perform(const Measure& measure) {
  const Instrument& instrument = plan_.instruments[measure.instrument];
  is_done_ = !has_time_for(&instrument);
  if (is_done_) return;
  if (plan_.storage_bytes && !plan_.drops_when_full) {
    const std::int64_t bytes =
        instrument.bytes + (would_scan(measure.instrument) ? plan_.stops->most_bytes() : 0);
    const Ticks since = now();
    const auto fits = [&] { return storage_->fits(bytes); };
    const bool has_room =
        fits() || clock_.wait_for_link(Activity::storage_wait, fits, last_moment());
    if (!end_wait("storage", since, !has_room, {})) return;
    is_done_ = now() > since && !has_time_for(&instrument);
    if (is_done_) return;
  }
  sample(measure.instrument, measure.rock.value_or(site_), would_scan(measure.instrument));
}

std::uint32_t Rover::spot_key(std::size_t instrument, std::uint32_t target) const {
  if (plan_.instruments[instrument].reads_outcome) return target;
  return target + (instrument + 1) * std::max(sites_.size(), most_rocks);
}

/// Its draws depend on the trial, the site or rock, the instrument and the repeat alone, so that
/// policies are paired.
void Rover::sample(std::size_t instrument, std::uint32_t target, bool scans) {
  const Instrument& used = plan_.instruments[instrument];
  const RandomDuration cost{used.cost, used.cost_sd};
  const bool draws = !cost.is_certain() || !used.layers.empty() || used.is_for_rocks();
  Product product{Product::sample, site_, used.bytes, {}};
  product.spot = fleet_.spots.find_or_add(spot_key(instrument, target), fleet_.spots.size());
  fleet_.log.spots = fleet_.spots.size();
  if (draws) fleet_.repeats.resize(fleet_.spots.size());
  const std::uint32_t repeat = draws ? fleet_.repeats[product.spot]++ : 0;
  const auto random = [&](Purpose purpose) {
    return RandomStream(ground_.trial(), purpose.of(used.name).of(std::to_string(repeat)), target);
  };

  Job job{Activity::sample, plan_.work.measuring(used)};
  if (!cost.is_certain()) job.duration = cost.draw(random(Purpose("duration")));
  if (!work(job)) return;
  budget_.take_sample();
  if (used.uses != unlimited_samples) --uses_left_[instrument];
  product.made = now();
  product.first_value = log_.values.size();
  product.label = label_;
  product.instrument = instrument;
  product.has_outcome = used.reads_outcome && label_ != Terrain::unmapped;
  product.success = product.has_outcome && ground_.terrain().outcome(site_);
  if (!used.layers.empty()) read_layers(used, random(Purpose("noise")));
  if (used.is_for_rocks()) {
    product.rock = target;
    product.site = ground_.rocks()[target].site;
    product.label = Terrain::unmapped;
    work_on_rock(used, target, clock_.last_start(), random(Purpose("look")));
  }
  if (fleet_.real != nullptr) {
    const std::size_t first = product.first_value + (plan_.reads_exactly(used) ? 2 : 0);
    fleet_.real->measured(index_, position(), product, std::span(log_.values).subspan(first));
  }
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

void Rover::read_layers(const Instrument& instrument, RandomStream random) {
  boost::random::normal_distribution<double> normal;
  const Terrain& terrain = ground_.terrain();
  const bool is_exact = plan_.reads_exactly(instrument);
  if (is_exact) log_.values.insert(log_.values.end(), {position().x, position().y});
  for (const std::size_t layer : instrument.layers) {
    const double truth = plan_.layers[layer].is_function ? terrain.value_at(layer, position())
                                                         : (*terrain.layers[layer])[site_];
    log_.values.push_back(instrument.noise > 0 ? truth + instrument.noise * normal(random) : truth);
  }
}

/// A rock that has been collected can still be looked at, as its drill hole can.
void Rover::work_on_rock(const Instrument& instrument, std::uint32_t rock, Ticks began,
                         RandomStream random) {
  if (instrument.reads_rocks) {
    const std::size_t kinds = plan_.rewards.kinds.size();
    const double metres =
        instrument.collects ? 0 : sites_.metres_between(position(), ground_.rocks()[rock].position);
    const double chance = log_.values.emplace_back(instrument.chance_right(metres, kinds));
    const bool is_right = kinds == 1 || random.uniform() < chance;
    const std::size_t error = is_right ? 0 : 1 + random.index_below(kinds - 1);
    log_.values.push_back((ground_.rock_kind(rock) + error) % kinds);
  }
  if (!instrument.collects) return;
  rocks_tried_.insert(rock);
  const bool is_there = fleet_.rocks_taken.insert(rock);
  log_.values.push_back(is_there ? 1 : 0);
  if (is_there) fleet_.log.collected.push_back({rock, index_, {began, now()}});
}

/// A scan is left out if it might overrun the deadline, or if the spot is known to be done.
bool Rover::would_scan(std::size_t instrument) const {
  if (!plan_.stops || label_ == Terrain::unmapped || !plan_.stops->stops_at[label_]) return false;
  const Instrument& used = plan_.instruments[instrument];
  if (used.is_for_rocks() || has_scanned_here_) return false;
  const std::uint32_t* spot = fleet_.spots.find(spot_key(instrument, site_));
  return (spot == nullptr || !is_known(*spot)) && has_time_for(&used, plan_.stops->most_time());
}

/// A scan shares nothing with other rovers. So unless it is traced, it is worked out at its start,
/// and the fleet holds only one raster at a time. It draws its instrument's power, and can pause;
/// where it may have to, its own events are not traced.
void Rover::scan(Product product) {
  const bool is_traced = tracer_.is_watched() && is_punctual_;
  SoloClock apart;
  const StopResult stop =
      plan_.stops->run(ground_.trial(), site_, is_traced ? static_cast<Clock&>(engine_) : apart,
                       is_traced ? tracer_ : Tracer());
  Demand demand = plan_.work.measuring(plan_.instruments[product.instrument]);
  demand.duration = apart.now();
  demand.can_pause = true;
  if (!work({Activity::raster, demand})) return;
  log_.stops.push_back(stop);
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
    storage_->store(product.bytes, room, priority_of(plan_, product));
  }
}

void Rover::describe(const Product& product, std::size_t rover, Event& event) const {
  event.site = product.site;
  event.detail = Value::Table{{"bytes", product.bytes}};
  if (product.kind != Product::sample) return;
  const Instrument& instrument = plan_.instruments[product.instrument];
  if (product.label != Terrain::unmapped) event.cue = plan_.map->classes[product.label];
  Value::List values;
  fleet_.log.each_reading(plan_, rover, product, [&](const Reading& reading) {
    if (reading.layer == Reading::rock_kind) {
      values.emplace_back(plan_.rewards.kinds[static_cast<std::size_t>(reading.value)]);
    } else if (reading.layer == Reading::collected) {
      values.emplace_back(reading.value > 0 ? "collected" : "gone");
    } else {
      values.emplace_back(reading.value);
    }
  });
  event.reading = values.size() == 1 ? values.front() : Value(values);
  if (plan_.names_instruments) event.detail.field("instrument") = instrument.name;
  if (instrument.is_for_rocks()) event.detail.field("rock") = product.rock;
}

}  // namespace sortie
