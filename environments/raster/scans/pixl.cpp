#include "environments/raster/scans/pixl.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "environments/formats/cell_text.hpp"
#include "environments/raster/scans/channel_names.hpp"
#include "environments/raster/scans/point_table.hpp"
#include "environments/raster/scans/raw_spectra.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

bool has_cell(DelimitedText& row, std::string_view key) {
  return std::ranges::any_of(row.cells(),
                             [&](std::string_view cell) { return folded(cell) == key; });
}

/// Moves to the first row with a PMC column, if one is near the top.
bool find_pmc_header(DelimitedText& text) {
  for (int row = 0; row < 20 && text.next(); ++row) {
    if (has_cell(text, "pmc")) return true;
  }
  return false;
}

/// Its first table holds nothing but housekeeping, and an RXL holds nothing else at all.
bool has_no_channels(DelimitedText& header) {
  const std::vector<std::string> names(header.cells().begin(), header.cells().end());
  return std::ranges::none_of(classify(names, Source::column), [](const Source& each) {
    return each.objection.empty() && each.role == Source::values;
  });
}

bool has_pseudo_intensities(DelimitedText text) {
  while (text.next()) {
    if (folded(text.cells()[0]) == "pi1") return true;
  }
  return false;
}

}  // namespace

LoadedScan read_text_scan(DelimitedText text, const ScanRequest& request) {
  DelimitedText header = text;
  if (find_pmc_header(header) && has_no_channels(header)) {
    if (has_cell(header, "live_time_a")) return read_raw_spectra(std::move(header), request);
    if (has_pseudo_intensities(header)) {
      request.fail(
          "is a PIXL RPM product. Its pseudo-intensities are normalised on board and "
          "are not counts, so counting noise cannot be drawn from them. Use the same "
          "scan's RFS product");
    }
    if (has_cell(header, "z") && request.choices.channels.empty()) {
      request.fail(
          "holds positions and no counts, as a PIXL RXL product does. Give it as "
          "`positions`, with an RQA, RQB, RQC or PIQUANT table as `file`");
    }
  }
  return read_point_table(Table(std::move(text)), request);
}

void join_positions(DelimitedText positions, LoadedScan& scan) {
  Table table(std::move(positions), {"PMC", "x", "y"});
  const std::size_t pmc = table.column("PMC");
  const std::size_t x = table.column("x");
  const std::size_t y = table.column("y");
  // PIXL gives x, y and z in metres from the instrument, which is never a metre from its target.
  bool is_in_metres = table.find("z").has_value();
  std::map<double, Position> known;
  while (table.next()) {
    const Position position{table.required_number(x), table.required_number(y)};
    const auto entry = known.emplace(table.required_number(pmc), position).first;
    if (entry->second.x != position.x || entry->second.y != position.y) {
      table.text().fail(fmt::format("PMC {} already has another position", entry->first));
    }
    is_in_metres = is_in_metres && std::abs(position.x) < 1 && std::abs(position.y) < 1;
  }

  const double scale = is_in_metres ? 1000 : 1;
  std::vector<std::string> lacking;
  scan.raster.position_unit = is_in_metres ? "mm" : "";
  scan.raster.positions.clear();
  for (const double id : scan.raster.ids) {
    if (const auto found = known.find(id); found != known.end()) {
      scan.raster.positions.push_back({found->second.x * scale, found->second.y * scale});
    } else {
      lacking.push_back(fmt::format("{}", id));
    }
  }
  if (!lacking.empty()) {
    table.text().fail(fmt::format(
        "ends with no position for {} of {}: PMC {}. Is it the same scan?", lacking.size(),
        counted(scan.raster.ids.size(), "point"), listed(lacking, "and")));
  }
}

std::vector<ElementWindow> read_windows(DelimitedText text) {
  Table table(std::move(text), {"Name", "StartChannel", "EndChannel"});
  const std::size_t name = table.column("Name");
  const std::size_t start = table.column("StartChannel");
  const std::size_t end = table.column("EndChannel");
  const auto bin = [&](std::size_t column, std::size_t lowest) {
    const double number = table.number(column);
    if (!(number >= lowest && number < pixl_bins && number == std::trunc(number))) {
      throw table.complaint(column,
                            fmt::format("a whole number from {} to {}", lowest, pixl_bins - 1));
    }
    return static_cast<std::size_t>(number);
  };
  std::vector<ElementWindow> windows;
  while (table.next()) {
    if (table.cell(name).empty() || !is_utf8(table.cell(name)))
      throw table.complaint(name, "a name");
    const std::size_t first = bin(start, 0);
    windows.push_back({std::string(table.cell(name)), first, bin(end, first)});
  }
  return windows;
}

}  // namespace sortie
