#include "environments/formats/load_scan.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "environments/formats/image_folder.hpp"
#include "environments/formats/numpy_array.hpp"
#include "environments/formats/pixl.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

/// Beyond this a double no longer holds every whole count.
constexpr double largest_count = 0x1p53;

void check_total(double counts, const ScanRequest& request) {
  if (counts <= largest_count) return;
  request.fail(fmt::format("a point has {:g} counts, past the limit of 2^53", counts));
}

/// Keeps the flagged channels. A point with counts in another is still no padding.
void keep_channels(LoadedScan& scan, const std::vector<bool>& is_kept) {
  Raster& raster = scan.raster;
  const std::size_t channels = is_kept.size();
  scan.has_other_counts.resize(raster.points());
  std::size_t size = 0;
  for (std::size_t i = 0; i < raster.counts.size(); ++i) {
    if (is_kept[i % channels]) {
      raster.counts[size++] = raster.counts[i];
    } else if (raster.counts[i] > 0) {
      scan.has_other_counts[i / channels] = true;
    }
  }
  raster.counts.resize(size);
  std::vector<std::string> names;
  for (std::size_t c = 0; c < channels; ++c) {
    if (is_kept[c]) names.push_back(raster.channels[c]);
  }
  raster.channels = std::move(names);
}

/// A point that lacks a channel is left out. Rather than lose most points so, this leaves out the
/// emptiest channels, unless the user named them. One with no number at all always goes.
void drop_empty_channels(LoadedScan& scan, const ScanRequest& request) {
  const Spectra spectra = scan.raster.spectra();
  std::size_t numbers = 0;
  for (const double value : spectra.values) numbers += std::isnan(value) ? 0 : 1;
  if (numbers == spectra.values.size()) return;
  if (numbers == 0) request.fail("holds no number in " + listed(scan.raster.channels));

  // Padding and wholly empty points are lost in any case, and have no say.
  std::vector<std::size_t> gaps_by_point(spectra.size());
  std::vector<std::size_t> filled(spectra.channels);
  std::vector<bool> has_numbers(spectra.channels);
  std::size_t points = 0;
  std::size_t incomplete = 0;
  for (std::size_t point = 0; point < spectra.size(); ++point) {
    const bool has_counts = std::ranges::any_of(spectra[point], [](double v) { return v > 0; });
    for (std::size_t c = 0; c < spectra.channels; ++c) {
      const bool is_gap = std::isnan(spectra[point][c]);
      if (!is_gap) has_numbers[c] = true;
      if (has_counts) ++(is_gap ? gaps_by_point[point] : filled[c]);
    }
    points += has_counts ? 1 : 0;
    incomplete += gaps_by_point[point] > 0 ? 1 : 0;
  }

  std::vector<std::size_t> emptiest(spectra.channels);
  std::iota(emptiest.begin(), emptiest.end(), 0);
  std::ranges::stable_sort(
      emptiest, {}, [&](std::size_t c) { return std::pair(filled[c], bool(has_numbers[c])); });
  std::vector<bool> is_kept(spectra.channels, true);
  std::vector<std::string> empty;
  std::vector<std::string> sparse;
  for (const std::size_t c : std::span(emptiest).first(emptiest.size() - 1)) {
    if (has_numbers[c] && (2 * incomplete <= points || !request.channels.empty())) break;
    is_kept[c] = false;
    (has_numbers[c] ? sparse : empty).push_back(scan.raster.channels[c]);
    for (std::size_t point = 0; point < spectra.size(); ++point) {
      std::size_t& gaps = gaps_by_point[point];
      if (gaps > 0 && std::isnan(spectra[point][c]) && --gaps == 0) --incomplete;
    }
  }
  if (!empty.empty() || !sparse.empty()) keep_channels(scan, is_kept);
  scan.notes.leave_out(empty, "nothing but placeholders or text");
  scan.notes.leave_out(sparse,
                       "so often empty that most points would be lost; `channels` can name them");
}

bool is_finite(Position position) { return std::isfinite(position.x) && std::isfinite(position.y); }

/// Returns each remaining point's total.
std::vector<double> drop_unusable_points(LoadedScan& scan, const ScanRequest& request) {
  std::vector<Position>& positions = scan.raster.positions;
  if (!positions.empty() && std::ranges::none_of(positions, is_finite)) {
    positions.clear();
    scan.notes.lines.emplace_back("left out the positions: no point has both x and y");
  }
  const Spectra spectra = scan.raster.spectra();
  const std::size_t points = spectra.size();
  scan.has_other_counts.resize(points);
  std::vector<bool> is_kept(points, true);
  std::vector<double> totals;
  totals.reserve(points);
  std::size_t incomplete = 0;
  std::size_t unplaced = 0;
  std::size_t padding = 0;
  for (std::size_t point = 0; point < points; ++point) {
    const double total = std::accumulate(spectra[point].begin(), spectra[point].end(), 0.0);
    if (std::isnan(total)) {
      ++incomplete;
    } else if (total == 0 && !scan.has_other_counts[point]) {
      ++padding;
    } else if (!positions.empty() && !is_finite(positions[point])) {
      ++unplaced;
    } else {
      totals.push_back(total);
      continue;
    }
    is_kept[point] = false;
  }
  const std::size_t first_note = scan.notes.lines.size();
  scan.notes.leave_out(incomplete, "point", "a chosen channel is -1, NaN or empty");
  scan.notes.leave_out(padding, "point", "zero in every channel (padding)");
  scan.notes.leave_out(unplaced, "point", "x or y is missing");
  if (totals.empty()) {
    request.fail("no point is usable: " +
                 listed(std::span(scan.notes.lines).subspan(first_note), "and"));
  }
  if (totals.size() < points) scan.keep_points(is_kept);
  return totals;
}

/// Counts vary too much from point to point for nearly all their totals to lie near 100, or 1.
/// A rock's elements without their oxygen make about half of 100, and never more than it.
bool add_up_to_a_whole(const Raster& raster, const std::vector<double>& totals) {
  const auto near = [&](double whole) {
    return std::ranges::count_if(
        totals, [&](double total) { return total > 0.9 * whole && total < 1.05 * whole; });
  };
  const bool is_part =
      totals.size() >= 20 && std::ranges::max(totals) < 105 &&
      std::ranges::count_if(totals, [](double total) { return total > 30; }) > 0.8 * totals.size();
  return raster.channels.size() > 1 &&
         (is_part || std::max(near(100), near(1)) > 0.8 * totals.size()) &&
         std::ranges::any_of(raster.counts,
                             [](double value) { return value != std::trunc(value); });
}

LoadedScan read_scan(const ScanRequest& request, InputFiles& files) {
  std::error_code unreadable;
  if (std::filesystem::is_directory(request.file, unreadable)) {
    return read_image_folder(request, files);
  }
  std::string bytes = files.read(request.file);
  if (is_numpy_array(bytes)) return read_numpy_array(bytes, request);
  if (bytes.starts_with("II*") || bytes.starts_with({"MM\0*", 4})) {
    request.fail("is one TIFF image. Give the folder that holds one image per element");
  }
  return read_text_scan(DelimitedText(request.file, std::move(bytes), request.decimal), request);
}

}  // namespace

void clean(LoadedScan& scan, const ScanRequest& request) {
  if (scan.raster.counts.empty()) request.fail("holds no points");
  drop_empty_channels(scan, request);
  const std::vector<double> totals = drop_unusable_points(scan, request);
  if (request.counts_per_unit) return;
  check_total(std::ranges::max(totals), request);
  if (scan.is_concentration || add_up_to_a_whole(scan.raster, totals)) {
    request.fail(fmt::format(
        "{} weight percentages or other concentrations, not counts, so their noise "
        "is unknown. Set `counts_per_unit` to the counts that one unit gives in a "
        "long dwell, such as 2000; or to 1 if they are counts after all",
        scan.is_concentration ? "its title or the names of its channels mark them as"
                              : "its points add up to 100 or less, or to 1, so they seem to be"));
  }
}

LoadedScan load_scan(const ScanRequest& request, InputFiles& files) {
  LoadedScan scan = read_scan(request, files);
  const auto only_for = [&](bool applies, const char* problem) {
    if (!applies) request.fail(fmt::format("is {}, but {}", scan.description, problem));
  };
  only_for(scan.format == LoadedScan::Format::raw_spectra ||
               (request.windows.empty() && !request.all_bins),
           "`element_windows` and `all_bins` are for the raw spectra of an RFS product");
  only_for(scan.format == LoadedScan::Format::array || request.channel_names.empty(),
           "`channel_names` is for NumPy arrays; `channels` chooses among a file's own names");
  clean(scan, request);
  return scan;
}

LoadedScan in_counts(LoadedScan scan, const ScanRequest& request) {
  const double scale = request.counts_per_unit.value_or(1);
  for (double& value : scan.raster.counts) value *= scale;
  const Spectra spectra = scan.raster.spectra();
  for (std::size_t point = 0; point < spectra.size(); ++point) {
    check_total(std::accumulate(spectra[point].begin(), spectra[point].end(), 0.0), request);
  }
  scan.notes.lines.push_back(fmt::format("each value is multiplied by counts_per_unit, {}", scale));
  return scan;
}

LoadedScan with_positions(LoadedScan scan, const ScanRequest& request, InputFiles& files) {
  if (scan.pmcs.empty()) {
    request.fail(fmt::format("is {}, but `positions` needs a table with a PMC column to join on",
                             scan.description));
  }
  join_positions(DelimitedText(request.positions, files.read(request.positions), request.decimal),
                 scan);
  return scan;
}

}  // namespace sortie
