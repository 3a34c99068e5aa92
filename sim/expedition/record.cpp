#include "sim/expedition/record.hpp"

#include <algorithm>

namespace sortie {
namespace {

class TotalsCounter {
 public:
  TotalsCounter(const TerrainEnvironment& map, const ExpeditionLog& log, Totals& totals)
      : map_(map),
        totals_(totals),
        sampled_(log.spots),
        scanned_(log.spots),
        successes_(map.truth.rates.size()) {
    totals.samples.truth = map.truth.rates;
    totals.samples.shares = map.truth.shares;
    totals.samples.samples_taken.resize(successes_.size());
  }

  /// `stop` belongs to the product if that is a raster. Returns whether it is a repeated sample.
  bool add(const Product& product, const StopResult* stop) {
    totals_.bytes += product.bytes;
    if (product.kind == Product::raster && !scanned_[product.spot]) {
      scanned_[product.spot] = true;
      totals_.stops.push_back(*stop);
    }
    if (product.kind != Product::sample) return false;
    if (sampled_[product.spot]) return true;
    sampled_[product.spot] = true;
    ++totals_.samples.samples;
    const std::uint32_t rate = map_.rate_of(product.cell, product.label);
    ++totals_.samples.samples_taken[rate];
    successes_[rate] += product.success ? 1 : 0;
    return false;
  }

  void finish(double hoeffding_delta) {
    TransectRecord& samples = totals_.samples;
    samples.hoeffding_delta = hoeffding_delta;
    samples.samples_since_change = samples.samples_taken;
    for (std::size_t rate = 0; rate < successes_.size(); ++rate) {
      samples.estimates.push_back(static_cast<double>(successes_[rate] + 1) /
                                  static_cast<double>(samples.samples_taken[rate] + 2));
    }
  }

 private:
  const TerrainEnvironment& map_;
  Totals& totals_;
  std::vector<bool> sampled_;
  std::vector<bool> scanned_;
  std::vector<std::int64_t> successes_;
};

void count_products(const ExpeditionPlan& plan, const ExpeditionLog& log, Ticks time,
                    ExpeditionRecord& record) {
  TotalsCounter collected(*plan.map, log, record.collected);
  TotalsCounter delivered(*plan.map, log, record.delivered);
  double delays = 0;
  double arrivals = 0;
  for (const RoverLog& rover : log.rovers) {
    const StopResult* next_stop = rover.stops.data();
    for (const Product& product : rover.products) {
      if (product.made > time) break;
      const StopResult* stop = product.kind == Product::raster ? next_stop++ : nullptr;
      if (collected.add(product, stop)) ++record.duplicate_samples;
      const Ticks arrival = product.sent + plan.light_time();
      if (arrival > time) {
        (product.is_dropped ? record.dropped_bytes : record.stored_bytes) += product.bytes;
        continue;
      }
      delivered.add(product, stop);
      if (product.kind != Product::sample) continue;
      delays += to_seconds(arrival - product.made);
      arrivals += 1;
    }
  }
  collected.finish(plan.hoeffding_delta);
  delivered.finish(plan.hoeffding_delta);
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

}  // namespace

ExpeditionRecord make_record(const ExpeditionPlan& plan, const ExpeditionLog& log,
                             std::size_t checkpoint) {
  const Ticks time = checkpoint < plan.checkpoints.size()
                         ? std::min(plan.checkpoints[checkpoint], plan.deadline)
                         : plan.deadline;
  ExpeditionRecord record;
  count_products(plan, log, time, record);
  count_alarms(plan, log, time, record.collected.samples);

  TimeUse& sum = record.time_use;
  for (const RoverLog& rover : log.rovers) {
    const TimeUse& time_use = checkpoint < rover.at_checkpoints.size()
                                  ? rover.at_checkpoints[checkpoint]
                                  : rover.time_use;
    for (std::size_t i = 0; i < sum.times.size(); ++i) sum.times[i] += time_use.times[i];
    sum.clock = std::max(sum.clock, time_use.clock);
    sum.encounters += time_use.encounters;
  }
  record.collected.samples.scored_at = time;
  record.collected.samples.time_used = sum.clock;
  record.collected.samples.encounters = sum.encounters;
  return record;
}

}  // namespace sortie
