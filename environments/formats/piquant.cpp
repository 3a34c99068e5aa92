#include "environments/formats/piquant.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "environments/formats/cell_text.hpp"
#include "environments/formats/live_time.hpp"
#include "sim/config/errors.hpp"

namespace sortie {

std::optional<DetectorRows> DetectorRows::find(Table table) {
  const std::optional<std::size_t> spectrum = table.find("filename");
  if (!spectrum || !table.find("PMC") || !table.next()) return std::nullopt;
  const std::string first = folded(table.cell(*spectrum));
  const auto opens = [&](const char* kind) { return first.starts_with(kind); };
  if (!opens("normal_") && !opens("dwell_") && !opens("bulksum_") && !opens("maxvalue_")) {
    return std::nullopt;
  }
  DetectorRows detectors;
  detectors.spectrum_column_ = *spectrum;
  detectors.live_time_column_ = table.find("livetime");
  return detectors;
}

void DetectorRows::add_row(Table& table, double pmc) {
  if (pmc < 0 || pmc > UINT32_MAX || pmc != std::trunc(pmc)) {
    table.expected(table.column("PMC"), "a whole number from 0 to 2^32 - 1");
  }
  if (!rows_[folded(table.cell(spectrum_column_))].emplace(pmc, live_times_.size()).second) {
    table.text().fail(
        fmt::format("PMC {} has a second row for {}", pmc, shown(table.cell(spectrum_column_))));
  }
  live_times_.push_back(live_time_column_ ? table.number(*live_time_column_) : NAN);
}

void DetectorRows::merge(LoadedScan& scan) const {
  // The two detectors if either is there; otherwise spectra that PIQUANT has itself combined.
  std::vector<const RowsByPmc*> detectors;
  const bool is_split = rows_.contains("normal_a") || rows_.contains("normal_b");
  for (const auto& [spectrum, rows] : rows_) {
    if (is_split ? spectrum == "normal_a" || spectrum == "normal_b"
                 : spectrum == "normal_combined") {
      detectors.push_back(&rows);
    } else {
      scan.notes.leave_out(rows.size(), "row", "the spectrum is " + shown(spectrum));
    }
  }

  const std::size_t channels = scan.raster.channels.size();
  std::vector<double>& counts = scan.raster.counts;
  std::vector<bool> is_point(scan.pmcs.size());
  std::vector<double> live_times;
  std::size_t incomplete = 0;
  std::vector<std::size_t> parts;
  for (std::size_t row = 0; row < is_point.size(); ++row) {
    parts.clear();
    for (const auto* rows : detectors) {
      const auto found = rows->find(scan.pmcs[row]);
      if (found != rows->end()) parts.push_back(found->second);
    }
    if (parts.empty() || std::ranges::min(parts) != row) continue;
    is_point[row] = parts.size() == detectors.size();
    incomplete += !is_point[row];
    if (!is_point[row]) continue;
    for (std::size_t channel = 0; channel < channels; ++channel) {
      double sum = 0;
      for (const std::size_t part : parts) sum += counts[part * channels + channel];
      counts[row * channels + channel] = scan.is_concentration ? sum / parts.size() : sum;
    }
    for (const std::size_t part : parts) {
      live_times.push_back(live_times_[part]);
      if (scan.has_other_counts[part]) scan.has_other_counts[row] = true;
    }
  }
  scan.keep_points(is_point);
  scan.notes.leave_out(incomplete, "point", "one detector's row is missing");
  scan.description = "a PIQUANT table";
  if (detectors.size() > 1) {
    scan.description += scan.is_concentration ? ", detectors averaged" : ", detectors summed";
  }
  if (is_split && !scan.is_concentration) scan.raster.file_dwell = mean_live_time(live_times);
}

}  // namespace sortie
