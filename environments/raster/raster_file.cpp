// The `raster` environment: the user's own scan.
#include <cmath>

#include <fmt/format.h>

#include "environments/formats/at_key.hpp"
#include "environments/ranges.hpp"
#include "environments/raster/cropping.hpp"
#include "environments/raster/raster_summary.hpp"
#include "environments/raster/scans/load_scan.hpp"
#include "environments/raster/scans/pixl.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

struct RasterOptions : ScanChoices {
  std::string file;
  Value element_windows;
  std::optional<Ticks> file_dwell;
  std::optional<Ranges> crop;
  std::size_t bin = 1;
  std::vector<double> random_window;

  void declare(Declarations& options) {
    options
        .add("file", file,
             "A table of points, a PIXL product, a cube, an array, or a folder of one image per "
             "element.")
        .required();
    options.add("positions", positions, "A table of PMC, x and y, such as a PIXL RXL product.");
    options.add("channels", channels, "The channels to use. By default, all that hold counts.");
    options.add("exclude", exclude, "Columns, files or bands to leave out.");
    options.add("channel_names", channel_names, "Names for the channels of an array or cube.");
    options.add(
        "x_column", x_column,
        R"(What gives each point's x or depth; "" for nothing. By default its name tells.)");
    options.add("y_column", y_column, "The same for y.");
    options.add("id_column", id_column, "The same for the id, which is exported with the picks.");
    options.add("channel_column", channel_column,
                "For a table with a row for each channel of a point: the column that says which.");
    options.add("repeats", repeats, "What to make of rows that share an id or a position.")
        .one_of({"sum", "mean", "first", "keep"});
    options.add("element_windows", element_windows,
                "For raw spectra: bins by element, as { Si = [207, 233] }, or a file of them.");
    options.add("all_bins", all_bins, "For raw spectra: make each of the 4,096 bins a channel.");
    options
        .add("counts_per_unit", counts_per_unit,
             "Multiplies every value. Required for concentrations and rates.")
        .above(0);
    FileOptions::declare(options);
    options
        .add("file_dwell", file_dwell,
             "How long one point's counts took. By default a product's live time, if it has one.")
        .above(0);
    options.add("crop", crop, "The part to keep, in the units of the positions, ends included.");
    options.add("bin", bin, "Sums blocks of this many by this many points of a grid.")
        .between(1, 16384);
    options
        .add("random_window", random_window,
             "[width, height] of a part drawn anew for each trial, in the units of the positions.")
        .above(0);
  }

  void check(const Section& table) const {
    if (file.empty()) table["file"].expected("the path of a file or folder");
    if (!random_window.empty() && random_window.size() != 2) {
      table["random_window"].expected("[width, height]");
    }
    if (all_bins && !element_windows.is_null()) {
      table["all_bins"].fail("cannot be combined with `element_windows`; keep one");
    }
  }
};

std::vector<ElementWindow> windows_in(const Section& key, InputFiles& files) {
  const Value& value = key.value();
  if (value.is_null()) return {};
  if (value.is<std::string>()) {
    const std::filesystem::path path = files.locate(value.text());
    return *files.load_once<std::vector<ElementWindow>>("windows " + value.text(), [&] {
      return at_key(key, [&] { return read_windows(DataFile{path, {}, files}.rows()); });
    });
  }
  if (!value.is<Value::Table>() || value.table().empty()) {
    key.expected("a table such as { Si = [207, 233] }, or the path of a file of windows");
  }
  using Bins = OptionType<std::vector<std::size_t>>;
  Option allowed;
  Bins::shape(allowed);
  allowed.at_most(pixl_bins - 1);
  std::vector<ElementWindow> windows;
  for (const Value::Field& field : value.table()) {
    const std::vector<std::size_t> ends = Bins::read(key[field.key], allowed);
    if (ends.size() != 2 || ends[0] > ends[1]) key[field.key].expected("[first bin, last bin]");
    windows.push_back({field.key, ends[0], ends[1]});
  }
  return windows;
}

class RasterFile : public RasterEnvironment {
 public:
  using Options = RasterOptions;

  // Each step is kept under the options that shaped it, so a sweep repeats only what it changes.
  RasterFile(const Options& options, const Section& table, InputFiles& files) {
    Value reading = table.value();
    for (const char* later : {"crop", "bin", "random_window"}) reading.erase(later);
    std::string key = "raster " + to_json(reading);
    const auto once = [&](const char* name, const auto& step) {
      key += fmt::format("\n{} {}", name, to_json(table.value()[name]));
      return files.load_once<decltype(step())>(key, [&] { return at_key(table[name], step); });
    };

    ScanChoices choices = options;
    choices.windows = windows_in(table["element_windows"], files);
    const auto scan = once("file", [&] {
      LoadedScan loaded = load_scan({files.locate(options.file), choices, files});
      if (options.file_dwell) loaded.raster.file_dwell = options.file_dwell;
      return loaded;
    });
    raster_ = {scan, &scan->raster};

    LoadedScan read{.description = "", .notes = scan->notes};
    if (options.crop) {
      const std::size_t before = raster_->points();
      raster_ =
          once("crop", [&] { return crop(*raster_, options.crop->low(), options.crop->high()); });
      read.leave_out(before - raster_->points(), "point", "outside `crop`");
    }
    if (options.bin > 1) {
      const std::size_t before = raster_->points();
      raster_ = once("bin", [&] { return bin(*raster_, options.bin); });
      read.notes.push_back(
          fmt::format("each point is the sum of {0} × {0} in the file", options.bin));
      read.leave_out(before - raster_->points() * options.bin * options.bin, "point",
                     "in no complete block");
    }
    if (raster_->file_dwell) {
      read.notes.push_back(fmt::format("each point's counts took {}{}",
                                       readable(*raster_->file_dwell),
                                       options.file_dwell ? "" : ", by the mean live time"));
    }
    if (!options.random_window.empty()) {
      const Position size{options.random_window[0], options.random_window[1]};
      windows_ = once("random_window", [&] { return RandomWindows(*raster_, size); });
      const std::size_t fewest = windows_->fewest_points();
      read.notes.push_back(fmt::format(
          "each trial draws a window of {}{} from {}",
          fewest < windows_->most_points() ? fmt::format("{} to ", fewest) : "",
          counted(windows_->most_points(), "point"), counted(windows_->places(), "place")));
    }
    notes = {fmt::format("{}: {}", options.file, scan->description),
             *once("file", [&] { return dimensions(*raster_); })};
    notes.insert(notes.end(), read.notes.begin(), read.notes.end());
  }

  std::shared_ptr<const Raster> draw(Trial trial) const override {
    return windows_ ? std::make_shared<const Raster>(windows_->draw(trial)) : raster_;
  }

  std::size_t most_points() const override {
    return windows_ ? windows_->most_points() : raster_->points();
  }

  bool is_fixed() const override { return !windows_ || windows_->places() == 1; }

  std::vector<std::string> describe() const override { return with_count_ranges(notes, *raster_); }

 private:
  std::shared_ptr<const Raster> raster_;
  std::shared_ptr<const RandomWindows> windows_;
};

const RegisterEnvironment<RasterFile> registered(
    {"raster", "Your own scan: a table of points, a PIXL product, element maps or a cube."});

}  // namespace
}  // namespace sortie
