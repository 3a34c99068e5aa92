#include "environments/raster/scans/point_table.hpp"

#include <algorithm>

#include "environments/formats/raster_limits.hpp"
#include "environments/raster/scans/channel_choice.hpp"
#include "environments/raster/scans/repeated_rows.hpp"
#include "environments/site_columns.hpp"

namespace sortie {
namespace {

constexpr std::string_view statistics =
    " total totals sum mean average median min max minimum maximum sd std stdev stddev"
    " stddeviation standarddeviation ";

/// The column that tells a point's detectors apart: PIQUANT's `filename`, or one called so.
std::optional<std::size_t> detector_column(Table table, const ScanRequest& request,
                                           LoadedScan& scan) {
  const auto is_excluded = [&](const char* name) {
    return std::ranges::contains(request.choices.exclude, name, folded);
  };
  const std::optional<std::size_t> file =
      is_excluded("filename") ? std::nullopt : table.find("filename");
  if (file && table.find("PMC") && table.next()) {
    const std::string first = folded(table.cell(*file));
    if (is_among(" normal mixed dwell bulksum maxvalue ", first.substr(0, first.find('_')))) {
      scan.description = "a PIQUANT table";
      return file;
    }
  }
  return is_excluded("detector") ? std::nullopt : table.find("detector");
}

}  // namespace

bool has_element_header(DelimitedText text) try {
  const auto is_element = [](const Source& each) {
    return each.element.size() > 1 && each.pattern.empty();
  };
  const Table table(std::move(text));
  return table.headings().size() > 1 &&
         std::ranges::any_of(classify(table.headings(), Source::column), is_element);
} catch (const InputError&) {
  return false;
}

LoadedScan read_point_table(Table table, const ScanRequest& request) {
  LoadedScan scan{"a point table"};
  Raster& raster = scan.raster;
  const ScanChoices& asked = request.choices;
  std::vector<Source> sources = classify(table.headings(), Source::column);
  std::optional<std::size_t> label = asked.channel_column ? table.column(*asked.channel_column)
                                                          : detector_column(table, request, scan);
  if (label) sources[*label].objection = Source::used;
  if (label) sources[*label].role = Source::values;
  const ChannelChoice choice =
      choose_channels(sources, Source::column, table.title(), request, scan);
  if (!asked.channel_column && !choice.id && !choice.x) label.reset();
  if (!label && table.find("element") && sources[choice.chosen[0]].element.empty()) {
    request.fail(
        "has a row for each element of a point. Set channel_column = \"element\", or give one "
        "column per element");
  }
  const std::optional<std::size_t> live_time = label ? table.find("livetime") : std::nullopt;
  const std::optional<std::size_t> unit =
      table.find("units") ? table.find("units") : table.find("unit");
  const std::size_t rows = table.text().most_rows_left();
  check_raster_size(table.text().name(), rows, choice.chosen.size());
  scan.reserve(std::min(rows * choice.chosen.size(), table.text().bytes()));

  std::map<std::size_t, InputError> first_texts;  // By channel.
  ClassNames names;
  RowLabels labels;
  std::size_t summaries = 0;
  bool has_text_ids = false;
  while (table.next()) {
    if (table.is_summary(statistics)) {
      ++summaries;
      continue;
    }
    for (std::size_t c = 0; c < choice.chosen.size(); ++c) {
      const double value = table.number_or_text(choice.chosen[c]);
      raster.counts.push_back(value == Table::text_mark ? NAN : value);
      if (value != Table::text_mark || first_texts.contains(c)) continue;
      first_texts.emplace(c, table.complaint(choice.chosen[c], "a number"));
    }
    scan.has_other_counts.push_back(false);
    for (const std::size_t column : choice.passed_over) {
      const double value = table.number_or_text(column);
      if (value > 0 && value != Table::text_mark) scan.has_other_counts.back() = true;
      scan.has_negatives |= is_truly_negative(value);
    }
    if (choice.x)
      raster.positions.push_back({table.number(*choice.x), choice.y ? table.number(*choice.y) : 0});
    if (choice.id) {
      double& id = raster.ids.emplace_back(table.number_or_text(*choice.id));
      has_text_ids |= id == Table::text_mark;
      if (id == Table::text_mark) id = std::hash<std::string_view>()(table.cell(*choice.id));
    }
    if (label) labels.by_row.push_back(names.read(table, *label));
    if (label) labels.live_times.push_back(live_time ? table.number(*live_time) : NAN);
    if (unit && scan.unit_sign.empty() && unit_named_in(table.cell(*unit)) > Source::counts)
      scan.unit_sign = "its column of units";
  }

  // A column of nothing but text is dropped later, unless it was named as a channel or an element.
  for (const auto& [c, complaint] : first_texts) {
    bool is_numeric = !asked.channels.empty() || sources[choice.chosen[c]].element.size() > 1;
    for (std::size_t point = 0; point < raster.points(); ++point)
      is_numeric |= !std::isnan(raster.spectra()[point][c]);
    if (is_numeric) throw InputError(complaint);
  }
  if (scan.unit_sign.empty() && table.text().has_percent_signs())
    scan.unit_sign = "its percent signs";
  scan.leave_out(summaries, "row", "a total or statistic");
  labels.names = names.names();
  if (label) (asked.channel_column ? spread_channels : join_detectors)(labels, request, scan);
  settle_repeats(request, scan);
  if (has_text_ids) raster.ids.clear();
  return scan;
}

}  // namespace sortie
