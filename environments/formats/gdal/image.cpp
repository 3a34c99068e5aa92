// Images and cubes: TIFF, ENVI, PDS3, PDS4, ISIS3 and ESRI ASCII grids. The pages of a TIFF are its
// bands.
#include <charconv>
#include <fstream>
#include <numeric>

#include <fmt/format.h>
#include <tiffio.h>

#include "environments/formats/cell_text.hpp"
#include "environments/formats/gdal/dataset.hpp"
#include "environments/formats/raster_limits.hpp"

namespace sortie {
namespace {

/// GDAL ignores this tag. libtiff's complaints go to the handler that GDAL has set.
int tiff_orientation(const std::filesystem::path& path) {
  const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(path.c_str(), "rmO"), TIFFClose);
  std::uint16_t orientation = ORIENTATION_TOPLEFT;
  if (tiff) TIFFGetField(tiff.get(), TIFFTAG_ORIENTATION, &orientation);
  return orientation;
}

class Image final : public GridFile {
 public:
  Image(const DataFile& file, const GdalSource& source)
      : file_(file), source_(source), driver_(source.driver), dataset_(file, source) {
    description = source.description;
    const char* text = driver_ == "ENVI" ? dataset_->GetMetadataItem("description", "ENVI")
                                         : dataset_->GetMetadataItem("TIFFTAG_IMAGEDESCRIPTION");
    if (text != nullptr) title = text;
    choose_pages();
    if (dataset_->GetRasterCount() == 0) dataset_.fail_as_damaged();
    check_length();
    lay_out();
    describe_bands();
    if (title.starts_with("ImageJ=")) apply_imagej_calibration();
    place();
    double last = 0;
    if (pages_ == 1)
      read_slab({axes_[0].size - 1, axes_[1].size - 1, axes_[2].size - 1}, {1, 1, 1}, &last);
  }

 private:
  /// A number in ImageJ's description, or else `otherwise`.
  double imagej(const char* key, double otherwise) const {
    const std::size_t at = title.find(fmt::format("\n{}=", key));
    if (!title.starts_with("ImageJ=") || at == title.npos) return otherwise;
    return CPLAtof(&title[title.find('=', at) + 1]);
  }

  void choose_pages() {
    const CPLStringList parts(dataset_->GetMetadata("SUBDATASETS"), 0);
    const int count = std::max(1, parts.size() / 2);
    if (const std::optional<std::string>& wanted = file_.options.dataset) {
      int page = 0;
      std::from_chars(wanted->data(), wanted->data() + wanted->size(), page);
      if (page < 1 || page > count) {
        file_.fail(fmt::format("has no `dataset` {}. Here it is a number from 1 to {}",
                               shown(*wanted), count));
      }
      dataset_.turn_to(page);
      return;
    }
    if (imagej("images", count) != count) file_.fail("has fewer pages than ImageJ's header claims");
    const auto shape_of = [&](int page) {
      const std::string text =
          parts.FetchNameValueDef(fmt::format("SUBDATASET_{}_DESC", page).c_str(), "(");
      return text.substr(text.find('('));
    };
    bool is_stack = count == 1 || (driver_ == "GTiff" && dataset_->GetRasterCount() == 1 &&
                                   (imagej("channels", 1) == 1 || imagej("channels", 1) == count));
    for (int page = 2; is_stack && page <= count; ++page) is_stack = shape_of(page) == shape_of(1);
    if (!is_stack) {
      file_.fail(fmt::format(
          "has {} parts that are not the channels of one image. Set `dataset` to one, as in \"1\"",
          count));
    }
    pages_ = count;
  }

  /// GDAL pads a short ENVI file with zeros, and ignores the rest of a long file.
  void check_length() const {
    const double cells = 1.0 * dataset_->GetRasterXSize() * dataset_->GetRasterYSize();
    if (cells > most_raster_values) return;  // `settle` refuses it.
    if (driver_ == "AAIGrid") {
      double values = 0;
      std::ifstream text(source_.path);
      for (std::string word; text >> word;) {
        const bool is_key =
            values == 0 && std::isalpha(word[0] & 0x7f) != 0 && !read_number(word).is_number();
        if (!is_key || !(text >> word)) values += 1;
      }
      if (values != cells)
        file_.fail(fmt::format("holds {} values, but its header claims {}", values, cells));
    }
    const auto envi = [&](const char* key) {
      return CPLAtof(CSLFetchNameValueDef(dataset_->GetMetadata("ENVI"), key, "0"));
    };
    if (driver_ != "ENVI" || envi("file_compression") != 0) return;
    const double claimed =
        envi("header_offset") +
        cells * dataset_->GetRasterCount() *
            GDALGetDataTypeSizeBytes(dataset_->GetRasterBand(1)->GetRasterDataType());
    const auto size = static_cast<double>(std::filesystem::file_size(source_.path));
    if (size == claimed) return;
    file_.fail(
        fmt::format("the data take {} bytes, but the ENVI header claims {}. {}", size, claimed,
                    size < claimed ? "They seem to be cut short" : "Is it the right header?"));
  }

  void lay_out() {
    std::size_t stored = dataset_->GetRasterCount();
    GDALRasterBand& last = *dataset_->GetRasterBand(static_cast<int>(stored));
    const bool has_bytes = last.GetRasterDataType() == GDT_Byte;
    const GDALColorInterp first = dataset_->GetRasterBand(1)->GetColorInterpretation();
    if (GDALDataTypeIsComplex(last.GetRasterDataType()) != 0) file_.fail("holds complex numbers");
    is_picture = first == GCI_PaletteIndex || (has_bytes && first == GCI_RedBand);
    if (has_bytes && stored > 1 && last.GetColorInterpretation() == GCI_AlphaBand) {
      --stored;
      notes.emplace_back("its last band is transparency, and clear cells are missing");
    }
    // Some programs call any fourth band alpha. ISIS3 masks its special pixels.
    const int mask = dataset_->GetRasterBand(1)->GetMaskFlags();
    has_masks_ = (mask & (GMF_ALL_VALID | GMF_NODATA | (has_bytes ? 0 : GMF_ALPHA))) == 0;

    const std::size_t lines = dataset_->GetRasterYSize();
    const std::size_t samples = dataset_->GetRasterXSize();
    // Pages are opened one at a time. Bands are cached by GDAL, so any slab of lines will do.
    arrange(pages_ > 1 ? std::vector<Axis>{{pages_}, {lines, lines}, {samples, samples}}
                       : std::vector<Axis>{{stored, stored}, {lines}, {samples, samples}},
            0, file_,
            title.starts_with("{\"shape\"") && pages_ > 1);  // So tifffile saves any array.
    const int turn =
        driver_ == "GTiff" && axes_[0].role == layers ? tiff_orientation(source_.path) : 1;
    if (turn >= ORIENTATION_LEFTTOP) std::swap(axes_[1].role, axes_[2].role);
    const bool from_right = turn == ORIENTATION_TOPRIGHT || turn == ORIENTATION_BOTRIGHT ||
                            turn == ORIENTATION_RIGHTTOP || turn == ORIENTATION_RIGHTBOT;
    const bool from_bottom =
        turn == ORIENTATION_BOTRIGHT || turn == ORIENTATION_BOTLEFT || turn >= ORIENTATION_RIGHTBOT;
    for (Axis& axis : axes_)
      axis.is_reversed = (axis.role == columns && from_right) || (axis.role == rows && from_bottom);
    settle(file_);
  }

  void describe_bands() {
    const bool are_stored_bands = pages_ == 1 && axes_[0].role == layers;
    for (std::size_t i = 0; i < bands.size(); ++i) {
      GDALRasterBand& stored =
          *dataset_->GetRasterBand(are_stored_bands ? static_cast<int>(i) + 1 : 1);
      int has_no_data = 0;
      const double no_data =
          stored_no_data(stored.GetNoDataValue(&has_no_data), stored.GetRasterDataType());
      bands[i] = {are_stored_bands ? stored.GetDescription() : "", stored.GetUnitType(),
                  has_no_data != 0 ? no_data : NAN, stored.GetScale(), stored.GetOffset()};
      const CPLStringList names(stored.GetCategoryNames(), 0);
      for (int value = 0; value < names.size(); ++value) bands[i].categories[value] = names[value];
    }
    const char* kind = dataset_->GetRasterBand(1)->GetMetadataItem("PIXELTYPE", "IMAGE_STRUCTURE");
    has_signed_bytes_ = kind != nullptr && EQUAL(kind, "SIGNEDBYTE");
  }

  /// It is also how ImageJ stores signed integers.
  void apply_imagej_calibration() {
    if (imagej("cf", 0) != 0)
      file_.fail("has an ImageJ calibration that is no straight line. Save it as 32-bit");
    for (Band& band : bands) {
      band.offset = imagej("c0", 0);
      band.scale = imagej("c1", 1);
    }
  }

  void place() {
    std::array<double, 6> t{};
    if (dataset_->GetGeoTransform(t.data()) != CE_None || axes_[1].role != rows ||
        t == std::array<double, 6>{0, 1, 0, 0, 0, 1}) {
      return;
    }
    for (std::size_t i = 0; i < width; ++i) xs.push_back(t[0] + (i + 0.5) * t[1] + 0.5 * t[2]);
    for (std::size_t i = 0; i < height; ++i) ys.push_back(t[3] + (i + 0.5) * t[5] + 0.5 * t[4]);
    shear = {t[2], t[4]};
    for (Axis& axis : axes_) axis.is_reversed = false;  // The transform says where each cell lies.
    take_coordinate_system(dataset_->GetSpatialRef(), *this);
  }

  void read_slab(Index first, Index count, double* values) override {
    const GdalScope scope;
    const std::size_t plane = count[1] * count[2];
    if (pages_ == 1) {
      read_bands(dataset_, first, count, values);
    } else {
      for (std::size_t i = 0; i < count[0]; ++i) {
        const Dataset page(file_, source_, static_cast<int>(first[0] + i + 1));
        read_bands(page, {0, first[1], first[2]}, {1, count[1], count[2]}, values + i * plane);
      }
    }
    for (std::size_t i = 0; has_signed_bytes_ && i < count[0] * plane; ++i)
      values[i] -= values[i] > 127 ? 256 : 0;
  }

  void read_bands(const Dataset& dataset, Index first, Index count, double* values) const {
    const auto top = static_cast<int>(first[1]);
    const auto left = static_cast<int>(first[2]);
    const auto lines = static_cast<int>(count[1]);
    const auto samples = static_cast<int>(count[2]);
    std::vector<int> numbers(count[0]);
    std::iota(numbers.begin(), numbers.end(), first[0] + 1);
    if (dataset->RasterIO(GF_Read, left, top, samples, lines, values, samples, lines, GDT_Float64,
                          std::ssize(numbers), numbers.data(), 0, 0, 0, nullptr) != CE_None) {
      dataset.fail_as_damaged();
    }
    std::vector<std::uint8_t> is_valid(has_masks_ ? count[1] * count[2] : 0);
    for (std::size_t band = 0; has_masks_ && band < count[0]; ++band) {
      GDALRasterBand& mask = *dataset->GetRasterBand(numbers[band])->GetMaskBand();
      if (mask.RasterIO(GF_Read, left, top, samples, lines, is_valid.data(), samples, lines,
                        GDT_Byte, 0, 0, nullptr) != CE_None) {
        dataset.fail_as_damaged();
      }
      for (std::size_t i = 0; i < is_valid.size(); ++i) {
        if (is_valid[i] == 0) values[band * is_valid.size() + i] = NAN;
      }
    }

    // Left alone, GDAL's cache would keep a second copy of the cube.
    int block_width = 0;
    int block_height = 0;
    dataset->GetRasterBand(1)->GetBlockSize(&block_width, &block_height);
    if ((top + lines) % block_height < lines && GDALGetCacheUsed64() > 16 << 20)
      dataset->FlushCache();
  }

  DataFile file_;
  GdalSource source_;
  std::string driver_;
  Dataset dataset_;
  std::size_t pages_ = 1;
  bool has_masks_ = false;
  bool has_signed_bytes_ = false;
};

}  // namespace

std::unique_ptr<GridFile> open_image(const DataFile& file, const GdalSource& source) {
  return std::make_unique<Image>(file, source);
}

}  // namespace sortie
