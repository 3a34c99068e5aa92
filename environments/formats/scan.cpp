#include "environments/formats/scan.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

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

std::optional<std::size_t> find_bad_count(std::span<double> values) {
  // Adding to the exponent carries an infinity or NaN into the sign bit: one vector pass thus
  // clears most rows.
  std::uint64_t signs = 0;
  for (const double value : values) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    signs |= bits | (bits + (std::uint64_t{1} << 52));
  }
  for (std::size_t i = 0; signs >> 63 != 0 && i < values.size(); ++i) {
    if (!accept_count(values[i])) return i;
  }
  return std::nullopt;
}

void ScanRequest::fail(std::string_view problem) const {
  throw InputError(fmt::format("{}: {}", file.string(), problem));
}

void Notes::leave_out(std::size_t count, std::string_view noun, std::string_view reason) {
  if (count > 0) lines.push_back(fmt::format("left out {}: {}", counted(count, noun), reason));
}

void Notes::leave_out(const std::vector<std::string>& names, std::string_view reason) {
  if (!names.empty())
    lines.push_back(fmt::format("left out ({}): {}", reason, listed(names, "and")));
}

void LoadedScan::reserve(std::size_t values) {
  raster.counts.reserve(values);
#ifdef MADV_POPULATE_WRITE
  // One call maps the pages faster than a fault for each. The hint may be refused.
  const auto page = static_cast<std::size_t>(getpagesize());
  void* start = raster.counts.data();
  std::size_t bytes = values * sizeof(double);
  if (std::align(page, page, start, bytes)) madvise(start, bytes, MADV_POPULATE_WRITE);
#endif
}

void LoadedScan::keep_points(const std::vector<bool>& flags) {
  keep_runs(raster.counts, raster.channels.size(), flags);
  keep_runs(raster.positions, 1, flags);
  keep_runs(has_other_counts, 1, flags);
  keep_runs(pmcs, 1, flags);
}

void LoadedScan::arrange_in_rows(std::size_t width) {
  const std::size_t height = raster.points() / width;
  raster.position_unit = "pixel";
  raster.positions.reserve(width * height);
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) raster.positions.push_back({1.0 * x, 1.0 * y});
  }
  description += fmt::format(", {} × {} pixels", width, height);
}

}  // namespace sortie
