#include "environments/formats/point_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "environments/formats/cell_text.hpp"
#include "environments/formats/channel_choice.hpp"
#include "environments/formats/piquant.hpp"
#include "environments/formats/raster_limits.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

struct Axes {
  std::size_t x;
  std::size_t y;
};

/// The first x, and the y beside it or else the first. A "Y" that is neither is yttrium.
std::optional<Axes> find_axes(std::vector<Source>& sources) {
  const auto first = [&](const auto& test) {
    std::size_t column = 0;
    while (column < sources.size() && !test(column)) ++column;
    return column;
  };
  const auto is_x = [&](std::size_t i) { return i < sources.size() && sources[i].axis == 'x'; };
  std::size_t x = first([&](std::size_t i) {
    return is_x(i) && folded(sources[i].written).find('x') != std::string::npos;
  });
  if (x == sources.size()) x = first(is_x);
  std::size_t y = first([&](std::size_t i) {
    return sources[i].axis == 'y' && is_x(x) && (i + 1 == x || i == x + 1);
  });
  if (y == sources.size()) {
    y = first([&](std::size_t i) {
      return sources[i].axis == 'y' && is_x(x) &&
             !(sources[i].written == "Y" && sources[x].written == "x");
    });
  }
  const bool has_both = x < sources.size() && y < sources.size();
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const bool is_symbol = sources[i].written == "Y" || (has_both && sources[i].written == "y");
    if (is_symbol && !is_x(i - 1) && !is_x(i + 1)) sources[i].objection.clear();
  }
  return has_both ? std::optional(Axes{x, y}) : std::nullopt;
}

/// The "mm" of "x (mm)" or "x_mm".
std::string unit_in(std::string_view heading) {
  const std::string key = folded(trimmed(heading, ")] "));
  std::string unit = key.substr(key.find_last_of(" _([") + 1);
  for (const char* known : {"km", "m", "cm", "mm", "um", "μm", "nm", "pixel"}) {
    if (unit == known) return unit;
  }
  return {};
}

/// A spreadsheet's row of totals or statistics.
bool is_summary(Table& table) {
  if (!table.plain_numbers().empty()) return false;
  const auto cells = table.text().cells();
  const std::string_view first = *std::ranges::find_if_not(cells, &std::string_view::empty);
  if (first.front() <= '9') return false;
  const std::string word = folded(trimmed(first, ":."));
  constexpr auto words = std::to_array<std::string_view>(
      {"total", "totals", "sum", "mean", "average", "median", "min", "max", "minimum", "maximum",
       "sd", "std", "stdev", "std dev", "std. dev", "std. deviation", "standard deviation"});
  return std::ranges::count(words, word) > 0;
}

/// Reads one channel. A column of nothing but text is dropped later, as one without numbers, unless
/// it was named as a channel. A column of both is refused at its first text.
class ChannelColumn {
 public:
  ChannelColumn(std::size_t column, bool must_be_numbers)
      : column_(column), has_numbers_(must_be_numbers) {}

  double read(Table& table) {
    if (!has_numbers_ && !holds_number(table)) return NAN;
    double value = table.number(column_);
    if (!accept_count(value)) table.expected(column_, count_rule);
    return value;
  }

 private:
  bool holds_number(Table& table) {
    const std::optional<double> value = table.text().try_number(column_);
    if (!value && complaint_.empty()) {
      complaint_ =
          fmt::format("{}:{}: column {}: found {}, expected a number", table.text().name(),
                      table.text().line(), table.headings()[column_], shown(table.cell(column_)));
    }
    has_numbers_ = value && !std::isnan(*value);
    if (has_numbers_ && !complaint_.empty()) throw InputError(complaint_);
    return has_numbers_;
  }

  std::size_t column_;
  bool has_numbers_;
  std::string complaint_;
};

bool has_counts_in(const std::vector<std::size_t>& columns, Table& table) {
  return std::ranges::any_of(columns, [&](std::size_t column) {
    return table.plain_numbers().empty() ? table.text().try_number(column).value_or(0) > 0
                                         : table.number(column) > 0;
  });
}

std::vector<Source> classify_columns(const Table& table) {
  const bool has_titled_unit = titles_a_concentration(table.title());
  std::vector<Source> sources;
  for (const std::string& heading : table.headings()) {
    Source& source = sources.emplace_back(classify_column(heading));
    if (has_titled_unit && source.unit == Source::Unit::unstated) {
      source.unit = Source::Unit::concentration;
    }
  }
  return sources;
}

}  // namespace

LoadedScan read_point_table(Table table, const ScanRequest& request) {
  LoadedScan scan{LoadedScan::Format::point_table, "a point table"};
  Raster& raster = scan.raster;
  std::vector<Source> sources = classify_columns(table);
  const std::optional<Axes> axes = find_axes(sources);
  if (axes) {
    sources[axes->x].objection = sources[axes->y].objection = "positions";
    raster.position_unit = unit_in(sources[axes->x].written);
  }
  const ChannelChoice choice = choose_channels(sources, request, scan);
  const auto lists_elements = [](const Source& each) { return folded(each.written) == "element"; };
  if (sources[choice.chosen[0]].element.empty() && std::ranges::any_of(sources, lists_elements)) {
    request.fail(
        "has a row for each element of a point. Give one row per point, and one column per "
        "element");
  }
  std::vector<ChannelColumn> channels;
  for (const std::size_t column : choice.chosen) {
    channels.emplace_back(column, !request.channels.empty() || sources[column].element.size() > 1);
  }

  const std::size_t rows = table.text().most_rows_left();
  check_raster_size(table.text().name(), rows, channels.size());
  scan.reserve(std::min(rows * channels.size(), table.text().bytes()));
  std::optional<DetectorRows> detectors = DetectorRows::find(table);
  const bool needs_pmc = detectors || !request.positions.empty();
  const std::size_t pmc = needs_pmc ? table.column("PMC") : 0;
  std::size_t summaries = 0;
  while (table.next()) {
    if (is_summary(table)) {
      ++summaries;
      continue;
    }
    for (ChannelColumn& channel : channels) raster.counts.push_back(channel.read(table));
    scan.has_other_counts.push_back(has_counts_in(choice.passed_over, table));
    if (axes) raster.positions.push_back({table.number(axes->x), table.number(axes->y)});
    if (needs_pmc) scan.pmcs.push_back(table.required_number(pmc));
    if (detectors) detectors->add_row(table, scan.pmcs.back());
  }
  scan.notes.leave_out(summaries, "row", "a total or statistic");
  if (detectors) detectors->merge(scan);
  return scan;
}

}  // namespace sortie
