#include "sim/raster/plan.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"
#include "sim/policy.hpp"

namespace sortie {

void ScanOptions::declare(Declarations& options) {
  options
      .add("mode", mode,
           "Choose samples after the whole quick scan (pool), or at each point as it is scanned "
           "(stream).")
      .one_of({"pool", "stream"});
  options.add("quick_dwell", quick_dwell, "Counting time at every point.").above(0).required();
  options.add("long_dwell", long_dwell, "Counting time of a sample.").above(0).required();
  options.add("move_time", move_time, "Time to reach a point, and in pool mode to return to one.");
  options.add("spend_budget", spend_budget,
              "In stream mode, sample the last points if samples would otherwise be left over.");
}

void ScanOptions::check_fits(const Section& table, std::size_t points) const {
  const double scan_seconds = to_seconds(point_cost()) * static_cast<double>(points);
  const double sampling_seconds =
      time_budget ? 0 : to_seconds(sample_cost()) * static_cast<double>(samples(points));
  if (scan_seconds + sampling_seconds > longest_seconds) {
    table.fail(fmt::format("these dwells at {} would last longer than a mission may, which is {}",
                           counted(points, "point"), readable(longest_time)));
  }
  if (time_budget && scan_time(points) > *time_budget) {
    table["time_budget"].expected(
        fmt::format("at least {} s ({}), which the quick scan of {} needs at {} each",
                    to_label(to_seconds(scan_time(points))), readable(scan_time(points)),
                    counted(points, "point"), readable(point_cost())));
  }
}

std::int64_t ScanOptions::samples_in_time(std::size_t points) const {
  return time_budget ? (*time_budget - scan_time(points)) / sample_cost() : unlimited_samples;
}

std::size_t ScanOptions::samples(std::size_t points) const {
  return std::min({sample_budget.value_or(unlimited_samples), samples_in_time(points),
                   static_cast<std::int64_t>(points)});
}

}  // namespace sortie
