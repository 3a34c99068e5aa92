#include "environments/raster/scans/image_folder.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "environments/formats/raster_limits.hpp"
#include "environments/raster/scans/channel_choice.hpp"
#include "environments/raster/scans/grid_scan.hpp"
#include "environments/raster/scans/point_table.hpp"

namespace sortie {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

/// In an order that neither the file system nor letter case affects. Text and TIFF files are
/// preferred, since a cube or workbook beside them is usually their source.
Paths list_data(const ScanRequest& request, LoadedScan& scan) {
  std::error_code error;
  Paths all(fs::directory_iterator(request.path, error), {});
  if (error) request.fail("cannot be read: " + error.message());
  std::ranges::sort(
      all, {}, [](const fs::path& path) { return std::pair(folded(path.stem().string()), path); });
  Paths data;
  std::vector<std::string> others;
  for (const char* extensions :
       {" .txt .csv .tsv .tab .dat .asc .tif .tiff ", " .npy .img .cub .h5 .hdf5 .nc .xlsx "}) {
    if (!data.empty()) break;
    others.clear();
    for (const fs::path& path : all) {
      const std::string name = path.filename();
      const bool is_data =
          is_among(extensions, extension_of(path)) && name[0] != '.' && name[0] != '~';
      if (is_utf8(name) && (is_data || std::ranges::contains(request.choices.channels, name)) &&
          !fs::is_directory(path, error)) {
        data.push_back(path);
      } else {
        others.push_back(is_utf8(name) ? name : shown(name));
      }
    }
  }
  scan.leave_out(others, "not maps");
  return data;
}

/// Each is a line of the scan, as a laser-ablation instrument saves them, so line 10 follows
/// line 9.
void join_tables(Paths paths, const ScanRequest& request, LoadedScan& scan) {
  std::ranges::sort(paths, [](auto& a, auto& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  scan = {"a folder of one table per line, " + counted(paths.size(), "line")};
  for (const fs::path& path : paths) {
    const ScanRequest part(path, request.choices, request.files);
    const LoadedScan line = read_point_table(Table(part.rows()), part);
    const Raster& points = line.raster;
    Raster& all = scan.raster;
    if (all.channels.empty()) {
      scan.notes = line.notes;
      all = {points.channels, {}, {}, points.positions.empty() ? "pixel" : points.position_unit};
    }
    if (points.channels != all.channels) part.fail("has other channels than " + paths[0].string());
    check_raster_size(request.path.string(), all.points() + points.points(), all.channels.size());
    scan.has_other_counts.resize(all.points());
    scan.has_other_counts.append_range(line.has_other_counts);
    scan.has_negatives |= line.has_negatives;
    all.counts.append_range(points.counts);
    const bool has_y = std::ranges::any_of(points.positions, [](Position at) { return at.y != 0; });
    for (std::size_t i = 0; i < points.points(); ++i) {
      const Position at = points.positions.empty() ? Position{1.0 * i} : points.positions[i];
      all.positions.push_back({at.x, has_y ? at.y : &path - paths.data()});
    }
    scan.unit_sign = std::max(scan.unit_sign, line.unit_sign);
  }
}

/// Lays images of one size side by side, as the channels of a scan.
class Stacker {
 public:
  Stacker(const ScanRequest& request, LoadedScan& scan)
      : request_(request), scan_(scan), channels_(scan.raster.channels.size()) {}

  std::unique_ptr<GridFile> open(const fs::path& path) const {
    return DataFile{path, request_.options, request_.files, true}.grid();
  }

  void add_channel(std::size_t channel, const fs::path& path, GridFile& image) {
    const DataFile file{path, request_.options, request_.files};
    if (image.bands.size() > 1 || image.is_picture)
      file.fail(
          "has several bands or pages, or is a colour picture. Give one raw map per element, or "
          "this file as `file`");
    if (first_.empty()) {
      check_raster_size(path.string(), image.cells(), channels_);
      first_ = path.filename();
      width_ = image.width;
      scan_.reserve(image.cells() * channels_);
      scan_.raster.counts.resize(image.cells() * channels_, NAN);
      scan_.notes.insert(scan_.notes.end(), image.notes.begin(), image.notes.end());
      take_positions(image, scan_);
    }
    const Position corner = scan_.raster.positions.back();
    const Position own = image.position(image.width - 1, image.height - 1);
    if (!fits(image) ||
        std::hypot(own.x - corner.x, own.y - corner.y) > 1e-9 * std::hypot(own.x, own.y)) {
      file.fail(
          fmt::format("has {} of {}, but {} has {} of {}. The images must be of one size and "
                      "place; `exclude` can leave one out",
                      counted(image.height, "row"), counted(image.width, "column"), first_,
                      scan_.raster.points() / width_, width_));
    }
    plane_.resize(image.cells());
    image.read(std::array<std::size_t, 1>{}, plane_);
    for_each_tile([&](std::size_t first, std::size_t points, double* tile) {
      std::copy_n(&plane_[first], points, tile + channel * points);
    });
    if (std::max(unit_named_in(image.title, true), unit_named_in(image.bands[0].unit)) >
        Source::counts)
      scan_.unit_sign = "the title or unit of " + path.filename().string();
  }

  void finish() {
    if (first_.empty()) request_.fail("no file holds a matrix");
    for_each_tile([&](std::size_t /*first*/, std::size_t points, double* tile) {
      plane_.assign(tile, tile + points * channels_);
      for (std::size_t c = 0; c < channels_; ++c) {
        for (std::size_t i = 0; i < points; ++i) tile[i * channels_ + c] = plane_[c * points + i];
      }
    });
    if (!has_labels(1, width_) && !has_labels(width_, scan_.raster.points() / width_)) return;
    request_.fail(
        "every map has the same first row or column, which seems to hold column numbers, row "
        "numbers or coordinates. Leave its corner empty, or save bare matrices");
  }

  /// From a map of one coordinate, or a list of it for each column or row.
  void place(double Position::* axis, const fs::path& path) {
    const std::vector<double> places = open(path)->read_band(0);
    std::vector<Position>& positions = scan_.raster.positions;
    const bool is_map = places.size() == positions.size();
    if (!is_map && places.size() != (axis == &Position::x ? width_ : positions.size() / width_)) {
      request_.fail(
          fmt::format("the positions in {} do not fit the maps. `exclude` can leave it out",
                      path.filename().string()));
    }
    for (std::size_t i = 0; i < positions.size(); ++i)
      positions[i].*axis = places[is_map ? i : axis == &Position::x ? i % width_ : i / width_];
  }

  void look_for_counts_in(const fs::path& path) try {
    const std::unique_ptr<GridFile> image = open(path);
    const std::vector<double> values = fits(*image) ? image->read_band(0) : std::vector<double>();
    scan_.has_other_counts.resize(scan_.raster.points());
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] > 0) scan_.has_other_counts[i] = true;
    }
  } catch (const InputError&) {  // A file that was not chosen may be anything.
  }

 private:
  bool fits(const GridFile& image) const {
    return image.width == width_ && image.cells() == scan_.raster.points();
  }

  /// Until `finish`, each tile of points holds one channel after another. Writing a channel
  /// straight to its final places would touch the whole raster once for each image.
  template <class Visit>
  void for_each_tile(const Visit& visit) {
    for (std::size_t first = 0, points = scan_.raster.points(); first < points; first += 200) {
      visit(first, std::min<std::size_t>(200, points - first),
            &scan_.raster.counts[first * channels_]);
    }
  }

  /// Whether maps that differ elsewhere share one run of evenly spaced values along an edge.
  bool has_labels(std::size_t stride, std::size_t length) const {
    const Spectra spectra = scan_.raster.spectra();
    const auto is_shared = [&](std::size_t point) {
      return std::ranges::min(spectra[point]) == std::ranges::max(spectra[point]);
    };
    std::vector<double> labels;
    for (std::size_t i = 1; i < length && is_shared(i * stride); ++i)
      labels.push_back(spectra[i * stride][0]);
    return length > 3 && labels.size() + 1 == length && is_evenly_spaced(labels) &&
           !is_shared(spectra.size() - 1);
  }

  const ScanRequest& request_;
  LoadedScan& scan_;
  std::size_t channels_;
  std::string first_;
  std::size_t width_ = 0;
  std::vector<double> plane_;
};

}  // namespace

LoadedScan read_image_folder(const ScanRequest& request) {
  LoadedScan scan{"a folder of one image per channel"};
  const Paths paths = list_data(request, scan);
  std::vector<std::string> stems;
  stems.reserve(paths.size());
  for (const fs::path& path : paths) stems.push_back(path.stem());
  std::vector<Source> sources = classify(stems, Source::file);
  for (std::size_t i = 0; i < paths.size(); ++i) sources[i].file_name = paths[i].filename();

  // A file that joins or leaves the folder changes the raster, though no file that was read
  // differs.
  const auto record_listing = [&](const Paths& used) {
    std::string names;
    for (const fs::path& path : used) names += path.filename().string() + "/";
    std::string pattern = "*";
    for (const std::string& name : request.choices.channels) pattern += " " + name;
    for (const std::string& name : request.choices.exclude) pattern += " -" + name;
    request.files.record(request.path / pattern, names);
  };
  Paths plain;  // Those that are no notes or copies.
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (sources[i].objection != stray_objection) plain.push_back(paths[i]);
  }
  if (!plain.empty() && (plain.size() == 1 || std::ranges::all_of(sources, [](auto& each) {
                           return each.element.size() < 2;
                         }))) {
    const ScanRequest first(plain[0], request.choices, request.files);
    Decoded data = DataFile{first.path, first.options, first.files, true}.decode();
    const auto* grid = std::get_if<std::unique_ptr<GridFile>>(&data);
    const bool is_cube = grid != nullptr && plain.size() == 1 && (*grid)->bands.size() > 1;
    if (is_cube || (grid == nullptr && has_element_header(std::get<DelimitedText>(data)))) {
      record_listing(plain);
      if (is_cube) return read_grid_scan(**grid, first);
      join_tables(plain, request, scan);
      return scan;
    }
  }

  const ChannelChoice choice = choose_channels(sources, Source::file, "", request, scan);
  const std::string position_unit = scan.raster.position_unit;
  Paths used;
  Stacker stacker(request, scan);
  for (const std::size_t i : choice.chosen) {
    // "Si.txt" and an empty "Si K.txt" are failed exports; "about Si.txt" may be only a note.
    const bool is_required = !request.choices.channels.empty() ||
                             folded(sources[i].written) == sources[i].element ||
                             (!sources[i].element.empty() && head_of(paths[i]).empty());
    const std::unique_ptr<GridFile> image = stacker.open(paths[i]);
    if (image->cells() == 0 && is_required)
      throw InputError(paths[i].string() + ": holds no matrix of numbers");
    if (image->cells() > 0) stacker.add_channel(used.size(), paths[i], *image);
    used.push_back(paths[i]);
  }
  stacker.finish();
  for (const std::size_t i : choice.passed_over) {
    if (scan.may_have_padding()) stacker.look_for_counts_in(paths[i]);
    used.push_back(paths[i]);
  }
  if (choice.x) stacker.place(&Position::x, used.emplace_back(paths[*choice.x]));
  if (choice.y) stacker.place(&Position::y, used.emplace_back(paths[*choice.y]));
  if (choice.x) scan.raster.position_unit = position_unit;
  record_listing(used);
  return scan;
}

}  // namespace sortie
