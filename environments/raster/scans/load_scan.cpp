#include "environments/raster/scans/load_scan.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "environments/raster/scans/grid_scan.hpp"
#include "environments/raster/scans/image_folder.hpp"
#include "environments/raster/scans/pixl.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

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
  if (std::ranges::all_of(spectra.values, [](double v) { return std::isnan(v); }))
    request.fail("holds no number in " + listed(scan.raster.channels));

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
    if (has_numbers[c] && (2 * incomplete <= points || !request.choices.channels.empty())) break;
    is_kept[c] = false;
    (has_numbers[c] ? sparse : empty).push_back(scan.raster.channels[c]);
    for (std::size_t point = 0; point < spectra.size(); ++point) {
      std::size_t& gaps = gaps_by_point[point];
      if (gaps == 0 || !std::isnan(spectra[point][c])) continue;
      if (--gaps == 0) --incomplete;
    }
  }
  if (!empty.empty() || !sparse.empty()) keep_channels(scan, is_kept);
  scan.leave_out(empty, "nothing but placeholders or text");
  scan.leave_out(sparse, "so often empty that most points would be lost; `channels` can name them");
}

bool is_finite(Position position) { return std::isfinite(position.x) && std::isfinite(position.y); }

std::vector<double> totals_of(Spectra spectra) {
  std::vector<double> totals(spectra.size());
  for (std::size_t point = 0; point < totals.size(); ++point)
    totals[point] = std::reduce(spectra[point].begin(), spectra[point].end());
  return totals;
}

void drop_unusable_points(LoadedScan& scan, std::vector<double>& totals,
                          const ScanRequest& request) {
  std::vector<Position>& positions = scan.raster.positions;
  if (!positions.empty() && std::ranges::none_of(positions, is_finite)) {
    positions.clear();
    scan.notes.emplace_back("left out the positions: no point has both x and y");
  }
  scan.has_other_counts.resize(totals.size());
  std::vector<bool> is_kept(totals.size());
  std::array<std::size_t, 4> fates{};
  for (std::size_t point = 0; point < is_kept.size(); ++point) {
    const std::size_t fate = std::isnan(totals[point])                             ? 1
                             : totals[point] == 0 && !scan.has_other_counts[point] ? 2
                             : !positions.empty() && !is_finite(positions[point])  ? 3
                                                                                   : 0;
    is_kept[point] = fate == 0;
    totals[fates[0]] = totals[point];
    ++fates[fate];
  }
  totals.resize(fates[0]);
  scan.leave_out(fates[1], "point", "a chosen channel is -1, NaN, empty or marked as missing");
  scan.leave_out(fates[2], "point", "zero in every channel (padding)");
  scan.leave_out(fates[3], "point", "x or y is missing");
  if (totals.empty()) request.fail("no point is usable: " + listed(scan.notes, "and"));
  if (totals.size() < is_kept.size()) scan.keep_points(is_kept);
}

/// Counts vary too much for nearly all totals to lie near 100, and so few of them would be whole.
/// It is empty if the values may be counts.
std::string unit_sign_in(const Raster& raster, const std::vector<double>& totals) {
  const auto are_most = [&](double low, double high) {
    return std::ranges::count_if(totals, [&](double total) {
             return total > low && total < high;
           }) > 0.8 * totals.size();
  };
  std::size_t filled = 0;
  std::size_t fractions = 0;
  for (std::size_t i = 0; i < raster.counts.size(); i += raster.counts.size() / 10007 + 1) {
    filled += raster.counts[i] != 0;
    fractions += raster.counts[i] != std::trunc(raster.counts[i]);
  }
  const bool has_fractions = 4 * fractions > filled;
  const bool is_whole =
      has_fractions ? are_most(90, 105) : totals.size() > 2 && are_most(97.5, 102.5);
  if (is_whole && raster.channels.size() > 1) return "its points adding up to 100";
  const bool are_small =
      totals.size() > 2 && are_most(0, std::max(105.0, 2.0 * raster.channels.size()));
  return has_fractions && are_small ? "its small values with fractions" : "";
}

LoadedScan read_scan(const ScanRequest& request) {
  std::error_code unreadable;
  if (std::filesystem::is_directory(request.path, unreadable)) return read_image_folder(request);
  Decoded data = request.decode();
  if (auto* grid = std::get_if<std::unique_ptr<GridFile>>(&data))
    return read_grid_scan(**grid, request);
  if (!request.choices.channel_names.empty())
    request.fail(
        "is a table, but `channel_names` is for arrays and cubes; `channels` chooses among its own "
        "names");
  return read_text_scan(std::get<DelimitedText>(std::move(data)), request);
}

}  // namespace

void clean(LoadedScan& scan, const ScanRequest& request) {
  Raster& raster = scan.raster;
  if (raster.counts.empty()) request.fail("holds no points");
  scan.settle_negatives();
  std::vector<double> totals = totals_of(raster.spectra());
  if (std::ranges::any_of(totals, [](double total) { return std::isnan(total); })) {
    drop_empty_channels(scan, request);
    totals = totals_of(raster.spectra());
  }
  drop_unusable_points(scan, totals, request);

  const std::optional<double> scale = request.choices.counts_per_unit;
  // Beyond this a double no longer holds every whole count.
  if (const double most = std::ranges::max(totals) * scale.value_or(1); most > 0x1p53) {
    request.fail(fmt::format("a point has {:g} counts, past the limit of 2^53", most));
  }
  if (scale) {
    for (double& value : raster.counts) value *= *scale;
    scan.notes.push_back(fmt::format("each value is multiplied by counts_per_unit, {}", *scale));
    return;
  }
  const std::string sign = scan.unit_sign.empty() ? unit_sign_in(raster, totals) : scan.unit_sign;
  if (sign.empty()) return;
  request.fail(
      fmt::format("holds concentrations, rates or the like, and not counts, to judge by {}. So "
                  "their noise is unknown. Set "
                  "`counts_per_unit` to the counts that one unit gives in a long dwell, such as "
                  "2000; or to 1 if they are counts after all",
                  sign));
}

LoadedScan load_scan(const ScanRequest& request) {
  const ScanChoices& asked = request.choices;
  LoadedScan scan = read_scan(request);
  if ((!asked.windows.empty() || asked.all_bins) && !scan.is_from_spectra) {
    request.fail(fmt::format(
        "is {}, but `element_windows` and `all_bins` are for the raw spectra of an RFS product",
        scan.description));
  }
  clean(scan, request);
  if (!asked.positions) return scan;
  if (scan.raster.ids.empty()) {
    request.fail(fmt::format("is {}, but `positions` needs a table with a PMC column to join on",
                             scan.description));
  }
  const FileOptions text{asked.decimal, asked.encoding, {}, {}, {}};
  join_positions(DataFile{request.files.locate(*asked.positions), text, request.files}.rows(),
                 scan);
  return scan;
}

}  // namespace sortie
