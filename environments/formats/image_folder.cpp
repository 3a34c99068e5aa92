#include "environments/formats/image_folder.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "environments/formats/cell_text.hpp"
#include "environments/formats/channel_choice.hpp"
#include "environments/formats/image.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

namespace fs = std::filesystem;

bool is_tiff(const fs::path& path) {
  const std::string extension = folded(path.extension().string());
  return extension == ".tif" || extension == ".tiff";
}

bool may_be_image(const fs::directory_entry& entry) {
  const std::set<std::string> text_extensions{".txt", ".csv", ".tsv", ".tab", ".dat", ".asc"};
  const fs::path& path = entry.path();
  const std::string name = path.filename();
  return !entry.is_directory() && !name.starts_with('.') && !name.starts_with('~') &&
         is_utf8(name) &&
         (is_tiff(path) || text_extensions.contains(folded(path.extension().string())));
}

/// In an order that neither the file system nor letter case affects.
std::vector<fs::path> list_images(const fs::path& folder, LoadedScan& scan) {
  std::error_code error;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
  if (error) throw InputError(fmt::format("cannot read {}: {}", folder.string(), error.message()));
  std::ranges::sort(entries, {}, [](const fs::directory_entry& entry) {
    return std::pair(folded(entry.path().stem().string()), entry.path());
  });
  std::vector<fs::path> images;
  std::vector<std::string> others;
  for (const fs::directory_entry& entry : entries) {
    const std::string name = entry.path().filename();
    if (may_be_image(entry)) {
      images.push_back(entry);
    } else {
      others.push_back(is_utf8(name) ? name : shown(name));
    }
  }
  scan.notes.leave_out(others, "neither text matrices nor TIFF images");
  return images;
}

/// A map that joins or leaves the folder changes the raster, though no file that was read differs.
/// Notes and other stray files may come and go.
void record_listing(const std::vector<Source>& sources, const ChannelChoice& choice,
                    const ScanRequest& request, InputFiles& files) {
  std::string names;
  for (const std::size_t i : choice.chosen) names += sources[i].file_name + "/";
  for (const std::size_t i : choice.passed_over) names += sources[i].file_name + "/";
  std::string pattern = "*";
  for (const std::string& channel : request.channels) pattern += " " + channel;
  files.record(request.file / pattern, names);
}

/// Lays images of one size side by side, as the channels of a scan.
class Stacker {
 public:
  Stacker(const ScanRequest& request, InputFiles& files, LoadedScan& scan)
      : request_(request), files_(files), scan_(scan), channels_(scan.raster.channels.size()) {}

  /// A file without a matrix becomes a channel without numbers, unless it `is_required`.
  void add_channel(std::size_t channel, const fs::path& path, bool is_required) {
    read(path);
    if (image_.height == 0) {
      if (is_required) throw InputError(path.string() + ": holds no matrix of numbers");
      blank_channels_.push_back(channel);
      return;
    }
    if (first_.empty()) {
      first_ = path;
      width_ = image_.width;
      height_ = image_.height;
      scan_.reserve(width_ * height_ * channels_);
      scan_.raster.counts.resize(width_ * height_ * channels_);
    }
    check_size(path);
    for_each_tile([&](std::size_t first, std::size_t points, double* tile) {
      std::copy_n(&image_.values[first], points, tile + channel * points);
    });
    scan_.is_concentration |= titles_a_concentration(image_.title);
  }

  void finish() {
    if (first_.empty()) request_.fail("no file holds a matrix");
    std::vector<double> planes;
    for_each_tile([&](std::size_t /*first*/, std::size_t points, double* tile) {
      planes.assign(tile, tile + points * channels_);
      for (const std::size_t blank : blank_channels_)
        std::fill_n(&planes[blank * points], points, NAN);
      for (std::size_t channel = 0; channel < channels_; ++channel) {
        for (std::size_t i = 0; i < points; ++i)
          tile[i * channels_ + channel] = planes[channel * points + i];
      }
    });
    if (has_labels(1, width_)) refuse_labels("row, which seems to hold column numbers");
    if (has_labels(width_, height_))
      refuse_labels("column, which seems to hold row numbers or coordinates");
    scan_.arrange_in_rows(width_);
  }

  /// Other channels are read only while some point might be padding.
  void look_for_counts_in(const fs::path& path) {
    scan_.has_other_counts.resize(width_ * height_);
    const Spectra spectra = scan_.raster.spectra();
    bool has_doubts = false;
    for (std::size_t i = 0; i < spectra.size() && !has_doubts; ++i) {
      has_doubts = !scan_.has_other_counts[i] && std::ranges::max(spectra[i]) == 0;
    }
    if (!has_doubts) return;
    try {
      read(path);
    } catch (const InputError&) {
      return;  // A file that was not chosen may be anything.
    }
    if (image_.width != width_ || image_.height != height_) return;
    for (std::size_t i = 0; i < image_.values.size(); ++i) {
      if (image_.values[i] > 0) scan_.has_other_counts[i] = true;
    }
  }

 private:
  /// Until `finish`, each tile of points holds one channel after another. Writing a channel
  /// straight to its final places would touch the whole raster once for each image.
  template <class Visit>
  void for_each_tile(const Visit& visit) {
    constexpr std::size_t tile_points = 200;
    for (std::size_t first = 0; first < width_ * height_; first += tile_points) {
      visit(first, std::min(tile_points, width_ * height_ - first),
            &scan_.raster.counts[first * channels_]);
    }
  }

  void read(const fs::path& path) {
    std::string bytes = files_.read(path);
    if (is_tiff(path)) return read_tiff(path, channels_, image_);
    read_matrix(DelimitedText(path, std::move(bytes), request_.decimal), channels_, image_);
  }

  void check_size(const fs::path& path) const {
    if (image_.width == width_ && image_.height == height_) return;
    const std::size_t line = image_.width != width_ ? image_.first_line : image_.last_line;
    throw InputError(fmt::format(
        "{}{}: has {} of {}, but {} has {} of {}. The images must be of one size; `channels` can "
        "leave one out",
        path.string(), line > 0 ? fmt::format(":{}", line) : "", counted(image_.height, "row"),
        counted(image_.width, "column"), first_.filename().string(), height_, width_));
  }

  /// Whether maps that differ elsewhere share one varied run of values along an edge.
  bool has_labels(std::size_t stride, std::size_t length) const {
    const Spectra spectra = scan_.raster.spectra();
    const auto is_shared = [&](std::size_t point) {
      double first = NAN;
      return std::ranges::all_of(spectra[point], [&](double value) {
        if (std::isnan(first)) first = value;
        return std::isnan(value) || value == first;
      });
    };
    std::set<double> labels;
    for (std::size_t i = 0; i < length; ++i) {
      if (!is_shared(i * stride)) return false;
      for (const double value : spectra[i * stride]) {
        if (!std::isnan(value)) labels.insert(value);
      }
    }
    std::size_t point = 0;
    while (labels.size() > 3 && point < spectra.size() && is_shared(point)) ++point;
    return labels.size() > 3 && point < spectra.size();
  }

  [[noreturn]] void refuse_labels(std::string_view edge) const {
    throw InputError(
        fmt::format("{}: every map has the same first {}, and not counts. Save each as a bare "
                    "matrix, or all as one table of points",
                    first_.string(), edge));
  }

  const ScanRequest& request_;
  InputFiles& files_;
  LoadedScan& scan_;
  std::size_t channels_;
  Image image_;
  fs::path first_;
  std::size_t width_ = 0;
  std::size_t height_ = 0;
  std::vector<std::size_t> blank_channels_;
};

}  // namespace

LoadedScan read_image_folder(const ScanRequest& request, InputFiles& files) {
  LoadedScan scan{LoadedScan::Format::images, "a folder of one image per channel"};
  const std::vector<fs::path> paths = list_images(request.file, scan);
  std::vector<std::string> stems;
  stems.reserve(paths.size());
  for (const fs::path& path : paths) stems.push_back(path.stem());
  std::vector<Source> sources = classify_files(stems);
  for (std::size_t i = 0; i < paths.size(); ++i) sources[i].file_name = paths[i].filename();
  const ChannelChoice choice = choose_channels(sources, request, scan);
  record_listing(sources, choice, request, files);

  Stacker stacker(request, files, scan);
  for (std::size_t channel = 0; channel < choice.chosen.size(); ++channel) {
    const Source& source = sources[choice.chosen[channel]];
    const fs::path& path = paths[choice.chosen[channel]];
    // "Si.txt" and an empty "Si K.txt" are failed exports; "about Si.txt" may be only a note.
    std::error_code unknown_size;
    const bool is_required = !request.channels.empty() ||
                             folded(source.written) == source.element ||
                             (!source.element.empty() && fs::file_size(path, unknown_size) == 0);
    stacker.add_channel(channel, path, is_required);
  }
  stacker.finish();
  for (const std::size_t other : choice.passed_over) stacker.look_for_counts_in(paths[other]);
  return scan;
}

}  // namespace sortie
