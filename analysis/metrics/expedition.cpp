// The metrics of an expedition, in the order of their columns. The transect metrics come before
// them, and score all that the fleet collected.
#include "sim/expedition/record.hpp"
#include "sim/metric.hpp"

namespace sortie {
namespace {

using Record = ExpeditionRecord;
using Measure = std::function<double(const Record&)>;

/// A transect metric, of what reached Earth. It is looked up late, when it has surely registered.
Measure delivered(const char* name) {
  return [name](const Record& r) { return measure_of<TransectRecord>(name)(r.delivered.samples); };
}

Measure time_for(Activity activity) {
  return [activity](const Record& r) { return to_seconds(r.time_use[activity]); };
}

Measure mean_of_stops(Totals Record::* totals, double StopResult::* score) {
  return [totals, score](const Record& record) {
    const std::vector<StopResult>& stops = (record.*totals).stops;
    double sum = 0;
    for (const StopResult& stop : stops) sum += stop.*score;
    return stops.empty() ? missing : sum / static_cast<double>(stops.size());
  };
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
};

}  // namespace
}  // namespace sortie
