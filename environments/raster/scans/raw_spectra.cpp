#include "environments/raster/scans/raw_spectra.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "environments/formats/cell_text.hpp"
#include "environments/formats/raster_limits.hpp"
#include "environments/raster/scans/channel_choice.hpp"
#include "environments/raster/scans/pixl.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

/// The windows of PIXL's standard pseudo-intensities, from the PIXLISE project.
std::vector<ElementWindow> standard_windows() {
  return {{"Na", 122, 142},   {"Mg", 148, 170},   {"Al", 176, 200},   {"Si", 207, 233},
          {"P", 241, 268},    {"S", 277, 306},    {"Cl", 315, 346},   {"K", 400, 435},
          {"Ca", 446, 483},   {"Ba", 542, 582},   {"Ti", 547, 588},   {"Ce", 588, 630},
          {"Cr", 658, 703},   {"Mn", 718, 765},   {"Fe", 780, 829},   {"Ni", 913, 966},
          {"Zn", 1057, 1113}, {"Ge", 1211, 1271}, {"As", 1293, 1355}, {"Sr", 1742, 1814},
          {"Y", 1840, 1914},  {"Zr", 1938, 2014}};
}

std::vector<ElementWindow> choose_windows(const ScanRequest& request, LoadedScan& scan) {
  ScanChoices asked = request.choices;
  for (std::size_t bin = 0; asked.all_bins && bin < pixl_bins; ++bin) {
    asked.windows.push_back({fmt::format("bin_{}", bin), bin, bin});
  }
  if (asked.windows.empty()) {
    asked.windows = standard_windows();
    if (asked.channels.empty())
      asked.channels = {"Mg", "Al", "Si", "S", "Cl", "Ca", "Ti", "Mn", "Fe"};
  }
  std::vector<Source> sources;
  std::vector<ElementWindow> chosen;
  sources.reserve(asked.windows.size());
  for (const ElementWindow& window : asked.windows) sources.push_back({window.name, window.name});
  for (const std::size_t i :
       choose_channels(sources, Source::band, "", {request.path, asked, request.files}, scan)
           .chosen) {
    chosen.push_back(asked.windows[i]);
  }
  return chosen;
}

/// Walks a file of tables that follow one another, each under its header.
class Stack {
 public:
  explicit Stack(DelimitedText text) : text_(std::move(text)) {}

  bool is_finished() const { return is_finished_; }
  DelimitedText& text() { return text_; }

  /// Takes the present row as the header of a table with these columns, and returns their places.
  std::vector<std::size_t> open(const std::vector<std::string>& columns) {
    if (is_finished_)
      text_.fail("the file is cut short: it ends before the table of " + columns[0]);
    width_ = text_.filled_cells();
    header_line_ = text_.line();
    rows_ = 0;
    std::vector<std::size_t> places;
    for (const std::string& column : columns) {
      const auto cells = text_.cells();
      places.push_back(std::ranges::find(cells, folded(column), folded) - cells.begin());
      if (places.back() >= width_) text_.fail("expected a header with the column " + column);
    }
    return places;
  }

  /// Moves to the table's next row; false at the next header or the end of the file.
  bool next() {
    is_finished_ = !text_.next();
    if (is_finished_) return false;
    if (!text_.plain_numbers(numbers)) {
      if (!text_.try_number(0) && (text_.cells().size() < 2 || !text_.try_number(1))) return false;
      text_.numbers(numbers);
    }
    const bool is_even = numbers.size() == width_ && !std::isnan(numbers.back());
    if (!is_even && text_.filled_cells() != width_) {
      text_.fail_as_ragged(width_, fmt::format("the header on line {}", header_line_));
    }
    numbers.resize(width_);
    ++rows_;
    return true;
  }

  /// Calls `visit` with each row's number. The table must have one row per point.
  template <class Visit>
  void for_each(std::size_t points, const Visit& visit) {
    while (next()) {
      if (rows_ <= points) visit(rows_ - 1);
    }
    if (rows_ == points) return;
    text_.fail(
        fmt::format("the table that starts on line {} has {}, but the first has {}{}", header_line_,
                    counted(rows_, "row"), points,
                    is_finished_ && rows_ < points ? ". The file seems to be cut short" : ""));
  }

  std::vector<double> numbers;  ///< The present row.

 private:
  DelimitedText text_;
  bool is_finished_ = false;
  std::size_t width_ = 0;
  std::size_t header_line_ = 0;
  std::size_t rows_ = 0;
};

void read_housekeeping(Stack& stack, LoadedScan& scan) {
  const std::vector<std::size_t> columns = stack.open({"PMC", "live_time_A", "live_time_B"});
  std::vector<double> live_times;
  while (stack.next()) {
    scan.raster.ids.push_back(stack.numbers[columns[0]]);
    if (std::isnan(scan.raster.ids.back())) stack.text().fail("the PMC is missing");
    live_times.push_back(stack.numbers[columns[1]]);
    live_times.push_back(stack.numbers[columns[2]]);
  }
  scan.take_dwell(live_times);
}

void read_positions(Stack& stack, LoadedScan& scan) {
  const std::vector<std::size_t> columns = stack.open({"x", "y", "PMC"});
  scan.raster.position_unit = "mm";
  stack.for_each(scan.raster.ids.size(), [&](std::size_t point) {
    const std::vector<double>& row = stack.numbers;
    if (row[columns[2]] != scan.raster.ids[point]) {
      stack.text().fail(fmt::format("found PMC {}, but this row of the first table has {}",
                                    row[columns[2]], scan.raster.ids[point]));
    }
    scan.raster.positions.push_back({row[columns[0]] * 1000, row[columns[1]] * 1000});
  });
}

void add_detector(char detector, Stack& stack, std::span<const ElementWindow> windows,
                  LoadedScan& scan) {
  const std::vector<std::size_t> ends =
      stack.open({fmt::format("{}_1", detector), fmt::format("{}_{}", detector, pixl_bins)});
  if (ends[0] != 0 || ends[1] != pixl_bins - 1) {
    stack.text().fail(fmt::format("expected the columns {0}_1 to {0}_{1}", detector, pixl_bins));
  }
  std::vector<double>& counts = scan.raster.counts;
  stack.for_each(scan.raster.ids.size(), [&](std::size_t point) {
    for (double& bin : stack.numbers) bin = bin < 0 ? NAN : bin;
    if (std::ranges::any_of(stack.numbers, [](double bin) { return bin > 0; })) {
      scan.has_other_counts[point] = true;
    }
    counts.resize(std::max(counts.size(), (point + 1) * windows.size()));
    double* sum = counts.data() + point * windows.size();
    for (const ElementWindow& window : windows) {
      *sum = std::accumulate(&stack.numbers[window.first], &stack.numbers[window.last] + 1, *sum);
      ++sum;
    }
  });
}

void read_set(Stack& stack, std::span<const ElementWindow> windows, LoadedScan& scan) {
  read_housekeeping(stack, scan);
  check_raster_size(stack.text().name(), scan.raster.ids.size(), windows.size());
  read_positions(stack, scan);
  scan.has_other_counts.resize(scan.raster.ids.size());
  scan.reserve(std::min(scan.raster.ids.size() * windows.size(), stack.text().bytes()));
  add_detector('A', stack, windows, scan);
  add_detector('B', stack, windows, scan);
}

}  // namespace

LoadedScan read_raw_spectra(DelimitedText text, const ScanRequest& request) {
  LoadedScan scan{.description = "PIXL raw spectra (RFS), detectors summed",
                  .is_from_spectra = true};
  const std::vector<ElementWindow> windows = choose_windows(request, scan);
  Stack stack(std::move(text));
  read_set(stack, windows, scan);
  while (!stack.is_finished()) {
    LoadedScan long_dwells{""};
    read_set(stack, {}, long_dwells);
    scan.leave_out(long_dwells.raster.ids.size(), "long dwell",
                   "a second set of spectra, which measures points of the scan again");
  }
  return scan;
}

}  // namespace sortie
