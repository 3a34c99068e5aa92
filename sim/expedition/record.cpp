#include "sim/expedition/record.hpp"

#include <algorithm>
#include <cmath>

namespace sortie {
namespace {

class TotalsCounter {
 public:
  TotalsCounter(const ExpeditionPlan& plan, const MapRates& truth, const ExpeditionLog& log,
                Totals& totals)
      : plan_(plan),
        truth_(truth),
        log_(log),
        totals_(totals),
        sampled_(log.spots),
        scanned_(log.spots),
        successes_(truth.rates.size()) {
    totals.samples.truth = truth.rates;
    totals.samples.shares = truth.shares;
    totals.samples.samples_taken.resize(successes_.size());
    totals.readings.resize(plan.layers.size());
  }

  /// `stop` belongs to the product if that is a raster. Returns whether it is a repeated sample.
  bool add(std::size_t rover, const Product& product, const StopResult* stop) {
    totals_.bytes += product.bytes;
    if (product.kind == Product::raster && !scanned_[product.spot]) {
      scanned_[product.spot] = true;
      totals_.stops.push_back(*stop);
    }
    if (product.kind != Product::sample) return false;
    log_.each_reading(plan_, rover, product, [&](const Reading& reading) {
      if (!reading.is_of_layer()) return;
      totals_.readings[reading.layer].push_back({product.site, product.instrument, reading.value});
    });
    if (sampled_[product.spot]) return true;
    sampled_[product.spot] = true;
    ++totals_.samples.samples;
    if (!product.has_outcome) return false;
    const TerrainEnvironment& map = *plan_.map;
    const std::uint32_t rate =
        truth_.places[map.region_of(product.site) * map.classes.size() + product.label];
    ++totals_.samples.samples_taken[rate];
    successes_[rate] += product.success ? 1 : 0;
    totals_.successes += product.success ? 1 : 0;
    return false;
  }

  void finish(MapEstimator& estimator) {
    for (std::size_t layer = 0; layer < plan_.layers.size(); ++layer) {
      if (plan_.layers[layer].role != MapLayer::hidden) continue;
      totals_.map_errors.push_back(estimator.error(layer, totals_.readings[layer]));
    }
    TransectRecord& samples = totals_.samples;
    samples.hoeffding_delta = plan_.hoeffding_delta;
    samples.samples_since_change = samples.samples_taken;
    for (std::size_t rate = 0; rate < successes_.size(); ++rate) {
      samples.estimates.push_back(static_cast<double>(successes_[rate] + 1) /
                                  static_cast<double>(samples.samples_taken[rate] + 2));
    }
  }

 private:
  const ExpeditionPlan& plan_;
  const MapRates& truth_;
  const ExpeditionLog& log_;
  Totals& totals_;
  std::vector<bool> sampled_;
  std::vector<bool> scanned_;
  std::vector<std::int64_t> successes_;
};

void count_products(const ExpeditionPlan& plan, const Terrain& terrain, MapEstimator& estimator,
                    const ExpeditionLog& log, Ticks time, ExpeditionRecord& record) {
  TotalsCounter collected(plan, *terrain.truth, log, record.collected);
  TotalsCounter delivered(plan, *terrain.truth, log, record.delivered);
  double delays = 0;
  double arrivals = 0;
  for (std::size_t index = 0; index < log.rovers.size(); ++index) {
    const RoverLog& rover = log.rovers[index];
    const StopResult* next_stop = rover.stops.data();
    for (const Product& product : rover.products) {
      if (product.made > time) break;
      const StopResult* stop = product.kind == Product::raster ? next_stop++ : nullptr;
      if (collected.add(index, product, stop)) ++record.duplicate_samples;
      const Ticks arrival = product.sent + plan.light_time();
      if (arrival > time) {
        (product.is_dropped ? record.dropped_bytes : record.stored_bytes) += product.bytes;
        continue;
      }
      delivered.add(index, product, stop);
      if (product.kind != Product::sample) continue;
      delays += to_seconds(arrival - product.made);
      arrivals += 1;
    }
  }
  collected.finish(estimator);
  delivered.finish(estimator);
  if (arrivals > 0) record.delivery_delay = delays / arrivals;
}

/// The world changes when a rover first crosses into another region. An alarm is false if its
/// policy could not yet have known of that, which on board means that its own rover had not
/// crossed.
void count_alarms(const ExpeditionPlan& plan, const ExpeditionLog& log, Ticks time,
                  TransectRecord& record) {
  const Ticks change =
      std::ranges::min_element(log.rovers, {}, &RoverLog::region_change)->region_change;
  std::vector<Ticks> true_alarms;
  for (const RoverLog& rover : log.rovers) {
    const Ticks knowable = plan.mode == OperatingMode::onboard ? rover.region_change : change;
    for (const Ticks alarm : rover.alarms) {
      if (alarm <= time) (alarm < knowable ? record.alarms : true_alarms).push_back(alarm);
    }
  }
  std::ranges::sort(record.alarms);
  std::ranges::sort(true_alarms);
  record.false_alarms = record.alarms.size();
  record.alarms.insert(record.alarms.end(), true_alarms.begin(), true_alarms.end());
  if (change <= time) record.first_change = change;
}

void count_science(const ExpeditionPlan& plan, const Ground& ground, const ExpeditionLog& log,
                   Ticks time, ExpeditionRecord& record) {
  for (const double value : rock_values(plan, ground, log, time)) record.science_value += value;
  for (const CollectedRock& each : log.collected)
    record.rocks_collected += each.time.end <= time ? 1 : 0;
  for (const RoverLog& rover : log.rovers) {
    if (rover.finished > time) continue;
    record.science_value +=
        plan.rewards.finish_value * plan.rewards.discount(to_seconds(rover.last_step));
  }
}

void count_power(const ExpeditionLog& log, std::size_t checkpoint, ExpeditionRecord& record) {
  record.energy_used = 0;
  for (const RoverLog& rover : log.rovers) {
    const PowerUse& use = checkpoint < rover.power_at_checkpoints.size()
                              ? rover.power_at_checkpoints[checkpoint]
                              : rover.power_use;
    record.energy_used += use.used / joules_per_watt_hour;
    record.lowest_charge = std::fmin(record.lowest_charge, use.lowest / joules_per_watt_hour);
  }
}

}  // namespace

std::vector<double> rock_values(const ExpeditionPlan& plan, const Ground& ground,
                                const ExpeditionLog& log, Ticks time) {
  std::vector<double> next = plan.rewards.values;
  std::vector<double> values;
  for (const auto& [rock, rover, when] : log.collected) {
    const bool counts = (plan.must_finish() ? log.rovers[rover].finished : when.end) <= time;
    double& value = next[ground.rock_kind(rock)];
    values.push_back(counts ? value * plan.rewards.discount(to_seconds(when.start)) : 0);
    if (counts) value *= plan.rewards.repeat_value;
  }
  return values;
}

ExpeditionRecord make_record(const ExpeditionPlan& plan, const Ground& ground,
                             MapEstimator& estimator, const ExpeditionLog& log,
                             std::size_t checkpoint) {
  const Ticks time = checkpoint < plan.checkpoints.size()
                         ? std::min(plan.checkpoints[checkpoint], plan.deadline)
                         : plan.deadline;
  ExpeditionRecord record;
  record.plan = &plan;
  record.ground = &ground;
  record.log = &log;
  count_products(plan, ground.terrain(), estimator, log, time, record);
  count_science(plan, ground, log, time, record);
  if (plan.work.has_battery) count_power(log, checkpoint, record);
  count_alarms(plan, log, time, record.collected.samples);

  TimeUse& sum = record.time_use;
  for (const RoverLog& rover : log.rovers) {
    const TimeUse& time_use = checkpoint < rover.at_checkpoints.size()
                                  ? rover.at_checkpoints[checkpoint]
                                  : rover.time_use;
    for (std::size_t i = 0; i < sum.times.size(); ++i) sum.times[i] += time_use.times[i];
    sum.clock = std::max(sum.clock, time_use.clock);
    sum.encounters += time_use.encounters;
    sum.metres += time_use.metres;
    record.rovers_lost += rover.lost <= time ? 1 : 0;
  }
  record.collected.samples.scored_at = time;
  record.collected.samples.time_used = sum.clock;
  record.collected.samples.encounters = sum.encounters;
  return record;
}

}  // namespace sortie
