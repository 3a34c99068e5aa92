#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>

#include <fmt/core.h>
#include <tiffio.h>

#include "environments/formats/binary_numbers.hpp"
#include "environments/formats/image.hpp"
#include "environments/formats/raster_limits.hpp"
#include "environments/formats/scan.hpp"
#include "sim/config/errors.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

/// An open file, whose complaints are kept for a message instead of being printed.
class TiffFile {
 public:
  explicit TiffFile(std::string name) : name_(std::move(name)) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_complaint, &complaint_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_complaint, &complaint_);
    file_.reset(TIFFOpenExt(name_.c_str(), "rm", options.get()));
    if (!file_) fail_as_damaged();
  }

  TIFF* get() const { return file_.get(); }

  template <class T>
  T field(std::uint32_t tag) const {
    T value = 0;
    TIFFGetFieldDefaulted(get(), tag, &value);
    return value;
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(fmt::format("{}: {}", name_, problem));
  }
  [[noreturn]] void fail_as_damaged() const {
    fail(fmt::format("is not a whole, readable TIFF image ({})", complaint_.data()));
  }

 private:
  using Complaint = std::array<char, 200>;

  static int keep_complaint(TIFF*, void* kept, const char*, const char* format, va_list values) {
    std::vsnprintf(static_cast<Complaint*>(kept)->data(), sizeof(Complaint), format, values);
    return 1;
  }

  std::string name_;
  Complaint complaint_{};
  std::unique_ptr<TIFF, void (*)(TIFF*)> file_{nullptr, TIFFClose};
};

/// Strips are read as tiles that span the image.
void read_tiles(const TiffFile& file, Decoder decode, std::size_t sample_bytes, Image& image) {
  const bool is_tiled = TIFFIsTiled(file.get()) != 0;
  const std::size_t width = is_tiled ? file.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : image.width;
  const std::size_t height =
      is_tiled
          ? file.field<std::uint32_t>(TIFFTAG_TILELENGTH)
          : std::min<std::size_t>(file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), image.height);
  if (width * height == 0 || width * height > most_raster_values) file.fail("has unusable tiles");
  const auto read = is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
  const auto tile = std::make_unique_for_overwrite<char[]>(width * height * sample_bytes);

  std::uint32_t index = 0;
  for (std::size_t top = 0; top < image.height; top += height) {
    throw_if_interrupted();
    const std::size_t rows = std::min(height, image.height - top);
    const auto size = static_cast<tmsize_t>(rows * width * sample_bytes);
    for (std::size_t left = 0; left < image.width; left += width) {
      if (read(file.get(), index++, tile.get(), size) < size) file.fail_as_damaged();
      image.values.resize((top + rows) * image.width);
      for (std::size_t row = 0; row < rows; ++row) {
        decode(&tile[row * width * sample_bytes], {&image.values[(top + row) * image.width + left],
                                                   std::min(width, image.width - left)});
      }
    }
  }
}

/// Thumbnails do not count.
bool has_more_pages(const TiffFile& file) {
  while (TIFFReadDirectory(file.get()) != 0) {
    if ((file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) == 0) return true;
  }
  return false;
}

}  // namespace

void read_tiff(const std::filesystem::path& path, std::size_t channels, Image& image) {
  const TiffFile file(path);
  image.values.clear();
  image.title.clear();
  image.first_line = image.last_line = 0;
  image.width = file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
  image.height = file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
  check_raster_size(path.string(), image.width * image.height, channels);
  if (file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) != 1 ||
      file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_PALETTE) {
    file.fail("is a colour picture, not counts. Export the map with one raw value per pixel");
  }

  const std::size_t bits = file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  const std::size_t format = file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
  const Decoder decode = format <= SAMPLEFORMAT_IEEEFP && bits % 8 == 0
                             ? find_decoder(" uif"[format], bits / 8)
                             : nullptr;
  if (decode == nullptr) {
    file.fail(
        fmt::format("has {}-bit samples of an unsupported type. Use integers of 8 to 64 "
                    "bits, or floats of 32 or 64",
                    bits));
  }
  read_tiles(file, decode, bits / 8, image);
  if (has_more_pages(file)) file.fail("has several pages. Save each element as its own file");
  if (const std::optional<std::size_t> bad = find_bad_count(image.values)) {
    file.fail(fmt::format("row {}, column {}: found {}, expected {}", *bad / image.width + 1,
                          *bad % image.width + 1, image.values[*bad], count_rule));
  }
}

}  // namespace sortie
