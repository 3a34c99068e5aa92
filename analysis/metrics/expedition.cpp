// The metrics of an expedition, in the order of their columns. The transect metrics come before
// them, and score all that the fleet collected.
#include "sim/expedition/record.hpp"
#include "sim/metric.hpp"

namespace sortie {
namespace {

using Record = ExpeditionRecord;
using Score = std::function<double(const Record&)>;

/// A transect metric, of what reached Earth. It is looked up late, when it has surely registered.
Score delivered(const char* name) {
  return [name](const Record& r) { return measure_of<TransectRecord>(name)(r.delivered.samples); };
}

Score time_for(Activity activity) {
  return [activity](const Record& r) { return to_seconds(r.time_use[activity]); };
}

Score mean_of_stops(Totals Record::* totals, double StopResult::* score) {
  return [totals, score](const Record& record) {
    const std::vector<StopResult>& stops = (record.*totals).stops;
    double sum = 0;
    for (const StopResult& stop : stops) sum += stop.*score;
    return stops.empty() ? missing : sum / static_cast<double>(stops.size());
  };
}

double map_rmse(const Totals& totals) {
  double sum = 0;
  for (const MapError& error : totals.map_errors) sum += error.sd > 0 ? error.rmse / error.sd : 0;
  return totals.map_errors.empty() ? missing : sum / static_cast<double>(totals.map_errors.size());
}

const RegisterMetric<Record> registered[] = {
    {{"duplicate_samples", "", Better::lower},
     "Samples of a spot that had been sampled before. No other count includes them.",
     [](const Record& r) { return r.duplicate_samples; }},
    {Column{"delivered_samples", "", Better::higher}.in_words("samples on Earth"),
     "Spots whose sample reached Earth by the deadline.", delivered("samples")},
    {Column{"delivered_hoeffding_error", "", Better::lower}.in_words(
         "Hoeffding error bound on Earth"),
     "hoeffding_error, of the samples that reached Earth.", delivered("hoeffding_error")},
    {Column{"delivered_kl_error", "nats", Better::lower}.in_words("KL divergence on Earth"),
     "kl_error, of the samples that reached Earth.", delivered("kl_error")},
    {Column{"delivered_rmse", "", Better::lower}.in_words("RMS error on Earth"),
     "rmse, of the samples that reached Earth.", delivered("rmse")},
    {Column{"collected_bytes", "bytes"}.in_words("data collected"),
     "Data made: samples, raster scans and requests to the ground.",
     [](const Record& r) { return r.collected.bytes; }},
    {Column{"delivered_bytes", "bytes", Better::higher}.in_words("data on Earth"),
     "Data of the products that reached Earth whole.",
     [](const Record& r) { return r.delivered.bytes; }},
    {Column{"stored_bytes", "bytes"}.in_words("data not yet on Earth"),
     "Data of the products that are still aboard, or on their way to Earth.",
     [](const Record& r) { return r.stored_bytes; }},
    {Column{"dropped_bytes", "bytes", Better::lower}.in_words("data lost"),
     "Data lost to full storage.", [](const Record& r) { return r.dropped_bytes; }},
    {{"delivery_delay", "s", Better::lower},
     "The mean time from the end of a delivered sample to its arrival on Earth.",
     [](const Record& r) { return r.delivery_delay; }},
    {{"waiting_time", "s", Better::lower},
     "ground_wait_time plus storage_wait_time.",
     [](const Record& r) {
       return to_seconds(r.time_use[Activity::ground_wait] + r.time_use[Activity::storage_wait]);
     }},
    {{"drive_time", "s"}, "Driving, summed over rovers.", time_for(Activity::drive)},
    {{"compute_time", "s"}, "Deciding on board, summed over rovers.", time_for(Activity::compute)},
    {{"sample_time", "s"}, "Sampling, summed over rovers.", time_for(Activity::sample)},
    {{"raster_time", "s"}, "Scanning rasters, summed over rovers.", time_for(Activity::raster)},
    {{"ground_wait_time", "s", Better::lower},
     "Waiting for the ground's decisions, summed over rovers.",
     time_for(Activity::ground_wait)},
    {{"storage_wait_time", "s", Better::lower},
     "Waiting for room to store a sample, summed over rovers.",
     time_for(Activity::storage_wait)},
    {{"raster_stops"}, "Spots scanned.", [](const Record& r) { return r.collected.stops.size(); }},
    {{"raster_entropy", "nats", Better::higher},
     "The mean entropy of the raster stops. Empty if there were none.",
     mean_of_stops(&Record::collected, &StopResult::entropy)},
    {{"raster_error", "counts", Better::lower},
     "The mean reconstruction_error of the raster stops. Empty if there were none.",
     mean_of_stops(&Record::collected, &StopResult::reconstruction_error)},
    {{"delivered_raster_stops", "", Better::higher},
     "Spots whose scan reached Earth by the deadline.",
     [](const Record& r) { return r.delivered.stops.size(); }},
    {{"delivered_raster_entropy", "nats", Better::higher},
     "raster_entropy, of the scans that reached Earth.",
     mean_of_stops(&Record::delivered, &StopResult::entropy)},
    {{"delivered_raster_error", "counts", Better::lower},
     "raster_error, of the scans that reached Earth.",
     mean_of_stops(&Record::delivered, &StopResult::reconstruction_error)},
    {{"idle_time", "s"},
     "Waiting because the policy said to, summed over rovers.",
     time_for(Activity::idle)},
    {{"distance", "m"},
     "Driven, summed over rovers.",
     [](const Record& r) { return r.time_use.metres; }},
    {{"successes", "", Better::higher},
     "Spots whose outcome was found to be yes.",
     [](const Record& r) { return r.collected.successes; }},
    {Column{"delivered_successes", "", Better::higher}.in_words("successes on Earth"),
     "successes, of the samples that reached Earth.",
     [](const Record& r) { return r.delivered.successes; }},
    {Column{.name = "science_value", .better = Better::higher, .needs_no_samples = true},
     "The value of the rocks collected, and rovers.finish_value for each rover that ended at the "
     "finish. Where a finish is required, rocks count once their rover is there.",
     [](const Record& r) { return r.science_value; }},
    {Column{"map_rmse", "", Better::lower}.in_words("relative map error"),
     "The root-mean-square error of a hidden layer's map over the layer's standard deviation, "
     "averaged over those layers. Each also has LAYER_rmse, in its own unit.",
     [](const Record& r) { return map_rmse(r.collected); }},
    {Column{"delivered_map_rmse", "", Better::lower}.in_words("relative map error on Earth"),
     "map_rmse, of the readings that reached Earth. Each layer also has delivered_LAYER_rmse.",
     [](const Record& r) { return map_rmse(r.delivered); }},
    {{"rocks_collected"},
     "Rocks put into tubes.",
     [](const Record& r) { return r.rocks_collected; }},
    {{"energy_used", "Wh"},
     "Drawn by all rovers, idle draw included. Empty without [power].",
     [](const Record& r) { return r.energy_used; }},
    {{"lowest_charge", "Wh"},
     "The least that any rover's battery held. Empty without [power].",
     [](const Record& r) { return r.lowest_charge; }},
    {{"charge_wait_time", "s", Better::lower},
     "Waiting for the battery to charge, summed over rovers.",
     time_for(Activity::charge_wait)},
    {{"night_wait_time", "s", Better::lower},
     "Waiting for the day, summed over rovers.",
     time_for(Activity::night_wait)},
    {{"repair_time", "s", Better::lower},
     "Being repaired while they had work to do, summed over rovers.",
     time_for(Activity::repair)},
    {{"rovers_lost", "", Better::lower},
     "To a fault or an empty battery.",
     [](const Record& r) { return r.rovers_lost; }},
};

}  // namespace
}  // namespace sortie
