// HDF5 and netCDF: one array, or a group's images as the bands of one grid.
#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "environments/formats/cell_text.hpp"
#include "environments/formats/gdal/dataset.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

using Array = std::shared_ptr<GDALMDArray>;

/// The places of the dimensions that count: an axis of length 1 is passed over where there are over
/// three.
std::vector<std::size_t> axes_of(const GDALMDArray& array) {
  std::vector<std::size_t> places;
  std::size_t left = array.GetDimensionCount();
  for (std::size_t i = 0; i < array.GetDimensionCount(); ++i) {
    if (left > 3 && array.GetDimensions()[i]->GetSize() == 1) {
      --left;
    } else {
      places.push_back(i);
    }
  }
  return places;
}

std::vector<GUInt64> shape_of(const Array& array) {
  std::vector<GUInt64> shape;
  for (const auto& dimension : array->GetDimensions()) shape.push_back(dimension->GetSize());
  return shape;
}

/// Also adds up the bytes of all arrays. Links can make groups hold themselves.
void find_arrays(const GDALGroup& group, int depth, std::vector<Array>& found, double& bytes) {
  for (const std::string& name : group.GetMDArrayNames()) {
    const Array array = group.OpenMDArray(name);
    if (!array) continue;
    bytes += 1.0 * array->GetTotalElementsCount() * array->GetDataType().GetSize();
    const GDALExtendedDataType& type = array->GetDataType();
    if (array->GetDimensionCount() >= 2 && type.GetClass() == GEDTC_NUMERIC &&
        GDALDataTypeIsComplex(type.GetNumericDataType()) == 0 && !name.ends_with("_bnds")) {
      found.push_back(array);
    }
  }
  for (const std::string& name : depth < 12 ? group.GetGroupNames() : std::vector<std::string>()) {
    if (const auto inner = group.OpenGroup(name)) find_arrays(*inner, depth + 1, found, bytes);
  }
}

std::vector<Array> choose_arrays(const std::vector<Array>& all, const DataFile& file) {
  if (all.empty()) file.fail("holds no array of numbers with two or more axes");
  const std::string wanted(trimmed(file.options.dataset.value_or(""), "/"));
  std::vector<Array> in_group;
  std::vector<std::string> choices;
  for (const Array& array : all) {
    const std::filesystem::path name = trimmed(array->GetFullName(), "/");
    if (name == wanted) return {array};
    if (name.parent_path() == wanted && array->GetDimensionCount() == 2) in_group.push_back(array);
    choices.push_back(fmt::format("\"{}\" ({})", name.string(), fmt::join(shape_of(array), " × ")));
  }
  if (!file.options.dataset && all.size() == 1) return all;
  // GDAL itself saves a cube as the images Band1, Band2, …
  const bool is_meant = file.options.dataset || std::ranges::all_of(all, [](const Array& each) {
                          return each->GetName().starts_with("Band");
                        });
  const auto fits = [&](const Array& each) { return shape_of(each) == shape_of(in_group.front()); };
  if (is_meant && !in_group.empty() && std::ranges::all_of(in_group, fits)) return in_group;
  file.fail(fmt::format(
      "{}. Set `dataset` to {}; or to a group, such as \"/\", whose images are the channels",
      file.options.dataset ? "has no array, or group of like images, called " + shown(wanted)
                           : "holds several arrays",
      listed(choices)));
}

/// 'x', 'y' or 0.
char direction_of(const GDALDimension& dimension) {
  const std::string name = folded(dimension.GetName());
  if (dimension.GetType() == GDAL_DIM_TYPE_HORIZONTAL_X || name == "x" || name == "lon" ||
      name == "longitude")
    return 'x';
  return dimension.GetType() == GDAL_DIM_TYPE_HORIZONTAL_Y || name == "y" || name == "lat" ||
                 name == "latitude"
             ? 'y'
             : 0;
}

/// The values along a dimension, as doubles or as text that GDAL allocates; empty if it has none.
template <class T>
std::vector<T> labels_of(const GDALDimension& dimension, const GDALExtendedDataType& type) {
  const Array labels = dimension.GetIndexingVariable();
  if (!labels || labels->GetDimensionCount() != 1) return {};
  const GUInt64 start = 0;
  const std::size_t count = dimension.GetSize();
  std::vector<T> values(count);
  if (!labels->Read(&start, &count, nullptr, nullptr, type, static_cast<void*>(values.data())))
    values.clear();
  return values;
}

GridFile::Band band_of(const GDALMDArray& array) {
  const auto attribute = [&](const char* name, double otherwise) {
    const auto found = array.GetAttribute(name);
    return found ? found->ReadAsDouble() : otherwise;
  };
  bool has_no_data = false;
  double no_data = array.GetNoDataValueAsDouble(&has_no_data);
  if (!has_no_data) no_data = attribute("_FillValue", attribute("missing_value", NAN));
  bool has_scale = false;
  const double scale = array.GetScale(&has_scale);
  return {"", array.GetUnit(), stored_no_data(no_data, array.GetDataType().GetNumericDataType()),
          attribute("scale_factor", has_scale ? scale : 1),
          attribute("add_offset", array.GetOffset())};
}

class Arrays final : public GridFile {
 public:
  Arrays(const DataFile& file, const GdalSource& source) : dataset_(file, source) {
    const auto root = dataset_->GetRootGroup();
    if (!root) dataset_.fail_as_damaged();
    double bytes = 0;
    find_arrays(*root, 0, arrays_, bytes);
    // The first netCDF format has no compression, and its library pads a short file with zeros.
    if (head_of(source.path).starts_with("CDF") &&
        bytes > std::filesystem::file_size(source.path)) {
      file.fail("is a netCDF file that is cut short");
    }
    arrays_ = choose_arrays(arrays_, file);
    description = fmt::format(
        "{} of {}", arrays_.size() > 1 ? "the images" : "the array " + arrays_[0]->GetFullName(),
        source.description);
    places_ = axes_of(*arrays_[0]);
    if (places_.size() > 3) {
      file.fail(fmt::format(
          "{} has the shape {}, but a grid has at most three axes. Pick a part in Python",
          arrays_[0]->GetFullName(), fmt::join(shape_of(arrays_[0]), " × ")));
    }
    lay_out(file);
    describe_bands();
    place(root->GetAttribute("GDAL") != nullptr);
  }

 private:
  /// Null for a spare axis, or that of a group's images.
  const GDALDimension* dimension_of(Role role) const {
    const std::size_t axis =
        std::ranges::find(axes_, role, &Axis::role) - axes_.begin() - first_axis();
    return axis < places_.size() ? arrays_[0]->GetDimensions()[places_[axis]].get() : nullptr;
  }
  std::size_t first_axis() const { return arrays_.size() > 1 ? 1 : 0; }

  void lay_out(const DataFile& file) {
    std::vector<Axis> shape(first_axis(), {arrays_.size()});
    std::string directions(first_axis(), 0);
    for (const std::size_t place : places_) {
      const GDALDimension& dimension = *arrays_[0]->GetDimensions()[place];
      shape.push_back(
          {dimension.GetSize(), std::max<std::size_t>(1, arrays_[0]->GetBlockSize()[place])});
      directions += direction_of(dimension);
    }
    const bool is_named =
        std::ranges::count(directions, 'x') == 1 && std::ranges::count(directions, 'y') == 1;
    if (shape.size() == 2 && !is_named && !file.wants_image &&
        file.options.channel_axis.is_null()) {
      file.fail(fmt::format(
          R"({} has two axes. Set `channel_axis` to 1 if it lists each point's channels, or to "none" if it is one image)",
          arrays_[0]->GetFullName()));
    }
    const bool is_known = is_named || first_axis() == 1;
    arrange(shape,
            shape.size() == 2 ? std::nullopt : std::optional(is_known ? directions.find('\0') : 2),
            file, !is_known);
    if (is_named && axes_[directions.find('x')].role == rows &&
        axes_[directions.find('y')].role == columns) {
      std::swap(axes_[directions.find('x')].role, axes_[directions.find('y')].role);
    }
    settle(file);
  }

  void describe_bands() {
    std::ranges::fill(bands, band_of(*arrays_[0]));
    if (const GDALDimension* dimension = dimension_of(layers)) {
      std::size_t i = 0;
      for (char* name : labels_of<char*>(*dimension, GDALExtendedDataType::CreateString())) {
        if (name != nullptr)
          bands[i].name = read_number(name).is_number() ? dimension->GetName() + " " + name : name;
        CPLFree(name);
        ++i;
      }
    }
    for (std::size_t i = 0; first_axis() == 1 && axes_[0].role == layers && i < bands.size(); ++i) {
      bands[i] = band_of(*arrays_[i]);
      bands[i].name = arrays_[i]->GetName();
    }
  }

  /// Rows run from the north, as in an image. GDAL saves even a plain image from the bottom.
  void place(bool is_by_gdal) {
    if (is_list || dimension_of(rows) == nullptr || dimension_of(columns) == nullptr) return;
    const auto doubles = GDALExtendedDataType::Create(GDT_Float64);
    xs = labels_of<double>(*dimension_of(columns), doubles);
    ys = labels_of<double>(*dimension_of(rows), doubles);
    const auto are_usable = [](const std::vector<double>& all) {
      return !all.empty() &&
             std::ranges::all_of(all, [](double at) { return std::abs(at) < 1e30; });
    };
    if (!are_usable(xs) || !are_usable(ys)) xs = ys = {};
    if (ys.empty() ? is_by_gdal : ys.front() < ys.back()) {
      std::ranges::find(axes_, rows, &Axis::role)->is_reversed = true;
      std::ranges::reverse(ys);
    }
    if (xs.empty()) return;
    position_unit = dimension_of(columns)->GetIndexingVariable()->GetUnit();
    if (position_unit.starts_with("deg")) position_unit = "deg";
    metres_per_unit = position_unit == "m" ? 1 : position_unit == "km" ? 1000 : 0;
    if (metres_per_unit == 0) take_coordinate_system(arrays_[0]->GetSpatialRef().get(), *this);
  }

  void read_slab(Index first, Index count, double* values) override {
    const GdalScope scope;
    std::vector<GUInt64> starts(arrays_[0]->GetDimensionCount(), 0);
    std::vector<std::size_t> counts(starts.size(), 1);
    for (std::size_t i = 0; i < places_.size(); ++i) {
      starts[places_[i]] = first[first_axis() + i];
      counts[places_[i]] = count[first_axis() + i];
    }
    const bool is_group = first_axis() == 1;
    for (std::size_t i = 0; i < (is_group ? count[0] : 1); ++i) {
      if (!arrays_[is_group ? first[0] + i : 0]->Read(
              starts.data(), counts.data(), nullptr, nullptr,
              GDALExtendedDataType::Create(GDT_Float64), values + i * count[1] * count[2])) {
        dataset_.fail_as_damaged();
      }
    }
  }

  Dataset dataset_;
  std::vector<Array> arrays_;
  std::vector<std::size_t> places_;
};

}  // namespace

std::unique_ptr<GridFile> open_arrays(const DataFile& file, const GdalSource& source) {
  return std::make_unique<Arrays>(file, source);
}

}  // namespace sortie
