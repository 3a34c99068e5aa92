#include "sim/expedition/raster_stop.hpp"

#include <algorithm>
#include <cmath>

#include "sim/metric.hpp"
#include "sim/raster/scan.hpp"

namespace sortie {

Ticks RasterStops::most_time() const {
  const std::size_t points = environment->most_points();
  const Ticks largest =
      scan.scan_time(points) + scan.sample_cost() * static_cast<std::int64_t>(scan.samples(points));
  // Where time limits the samples, a smaller raster may fill it more fully than the largest.
  const bool time_binds = scan.samples_in_time(points) == std::int64_t(scan.samples(points));
  return time_binds && !environment->is_fixed() ? scan.time_budget.value_or(largest) : largest;
}

std::int64_t RasterStops::most_bytes() const {
  const auto points = static_cast<std::int64_t>(environment->most_points());
  const std::int64_t samples =
      std::min({scan.sample_budget.value_or(points), most_time() / scan.sample_cost(), points});
  // In doubles, so that a size far beyond the limit can still be compared with it.
  return std::llround(std::min(1.0 * point_bytes * points + 1.0 * sample_bytes * samples, 1e18));
}

StopResult RasterStops::run(Trial trial, std::uint32_t site, Clock& clock,
                            const Tracer& tracer) const {
  static const auto entropy = measure_of<RasterRecord>("entropy");
  static const auto reconstruction_error = measure_of<RasterRecord>("reconstruction_error");

  const Trial here{RandomStream(trial, Purpose("raster stop"), site)(), trial.index};
  const Measurements measurements(environment->draw(here), scan, here);
  const RasterRecord record = run_scan({scan, measurements, clock, tracer.within("raster_")},
                                       *policy, RandomStream(here, Purpose("policy")));
  const auto bytes = static_cast<std::int64_t>(point_bytes * record.points_scanned +
                                               sample_bytes * record.picks.size());
  return {record.time_used, bytes, entropy(record), reconstruction_error(record)};
}

}  // namespace sortie
