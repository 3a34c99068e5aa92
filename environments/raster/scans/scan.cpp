#include "environments/raster/scans/scan.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <numeric>
#include <utility>

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include "environments/formats/placeholders.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

/// Keeps the flagged runs of `run` items. An empty list stays so.
template <class List>
void keep_runs(List& items, std::size_t run, const std::vector<bool>& flags) {
  if (items.empty()) return;
  std::size_t kept = 0;
  for (std::size_t point = 0; point < flags.size(); ++point) {
    if (!flags[point]) continue;
    if (kept != point) std::copy_n(items.begin() + point * run, run, items.begin() + kept * run);
    ++kept;
  }
  items.resize(kept * run);
}

}  // namespace

void LoadedScan::leave_out(std::size_t count, std::string_view noun, std::string_view reason) {
  if (count > 0) notes.push_back(fmt::format("left out {}: {}", counted(count, noun), reason));
}

void LoadedScan::leave_out(const std::vector<std::string>& names, std::string_view reason) {
  if (!names.empty())
    notes.push_back(fmt::format("left out ({}): {}", reason, listed(names, "and")));
}

void LoadedScan::reserve(std::size_t values) {
  raster.counts.reserve(values);
  // One call maps the pages faster than a fault for each. The hints may be refused.
  const auto page = static_cast<std::size_t>(getpagesize());
  void* start = raster.counts.data();
  std::size_t bytes = values * sizeof(double);
  if (std::align(page, page, start, bytes) == nullptr) return;
  for (const int hint : {MADV_HUGEPAGE, MADV_POPULATE_WRITE}) madvise(start, bytes, hint);
}

bool LoadedScan::may_have_padding() const {
  for (std::size_t point = 0; point < raster.points(); ++point) {
    if (point < has_other_counts.size() && has_other_counts[point]) continue;
    if (std::ranges::none_of(raster.spectra()[point], [](double v) { return v > 0; })) return true;
  }
  return false;
}

void LoadedScan::keep_points(const std::vector<bool>& flags) {
  keep_runs(raster.counts, raster.channels.size(), flags);
  keep_runs(raster.positions, 1, flags);
  keep_runs(has_other_counts, 1, flags);
  keep_runs(raster.ids, 1, flags);
}

void LoadedScan::settle_negatives() {
  if (std::exchange(is_settled, true)) return;
  std::uint64_t signs = 0;  // One vector pass clears most scans.
  for (const double value : raster.counts) signs |= std::bit_cast<std::uint64_t>(value);
  if (signs >> 63 == 0) return;
  has_negatives = has_negatives || std::ranges::any_of(raster.counts, is_truly_negative);
  std::size_t zeroed = 0;
  for (double& value : raster.counts) {
    if (marks_missing(value, has_negatives)) value = NAN;
    zeroed += value < 0 ? 1 : 0;
    if (value <= 0) value = 0;
  }
  if (zeroed == 0) return;
  notes.push_back(
      fmt::format("took {} as 0: below zero or the detection limit", counted(zeroed, "value")));
}

void LoadedScan::take_dwell(std::span<const double> seconds) {
  std::vector<double> valid(seconds.begin(), seconds.end());
  std::erase_if(valid, [](double each) { return !(each >= 1e-6 && each <= longest_seconds); });
  if (valid.empty()) return;
  raster.file_dwell = to_ticks(std::accumulate(valid.begin(), valid.end(), 0.0) / valid.size());
}

}  // namespace sortie
