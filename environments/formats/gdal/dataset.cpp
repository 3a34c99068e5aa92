#include "environments/formats/gdal/dataset.hpp"

#include <cfloat>
#include <mutex>
#include <numbers>
#include <set>

#include <dlfcn.h>
#include <fmt/format.h>
#include <gdal_frmts.h>
#include <gdal_pam.h>
#include <ogrsf_frmts.h>

namespace sortie {
namespace {

namespace fs = std::filesystem;

/// GDAL joins the names in a label to this. If it were absolute, "../" could lead on to
/// "/vsicurl/".
std::string relative_name(const fs::path& path) {
  const fs::path folder = fs::relative(fs::absolute(path).parent_path());
  return fs::path(".") / folder / path.filename();
}

/// Those that share its stem. Masks, overviews and .aux files are hidden: any driver may open them.
CPLStringList neighbours_of(const fs::path& path) {
  CPLStringList names;
  std::error_code unreadable;
  for (const fs::path& other : fs::directory_iterator(path.parent_path(), unreadable)) {
    const std::string extension = extension_of(other);
    if (other.filename().native().starts_with(path.stem().native()) && extension != ".msk" &&
        extension != ".ovr" && extension != ".aux") {
      names.AddString(other.filename().c_str());
    }
  }
  return names;
}

/// With no others known, a label cannot name a file of some other format.
void register_drivers(const GdalSource& source) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  for (const auto add : {GDALRegister_GTiff, GDALRegister_ENVI, GDALRegister_PDS, GDALRegister_PDS4,
                         GDALRegister_ISIS3, GDALRegister_AAIGrid, RegisterOGRXLSX}) {
    add();
  }
  if (GDALGetDriverByName(source.driver) != nullptr) return;
  // HDF5 and netCDF are part of Debian's GDAL, and plug-ins of conda-forge's.
  if (void* add = dlsym(RTLD_DEFAULT, fmt::format("GDALRegister_{}", source.driver).c_str()))
    return reinterpret_cast<void (*)()>(add)();
#if GDAL_VERSION_NUM >= GDAL_COMPUTE_VERSION(3, 8, 0)
  GDALRegisterPlugin(source.driver);
#endif
}

}  // namespace

GdalScope::GdalScope() {
  settings_.emplace_back("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO", false);
  settings_.emplace_back("AAIGRID_DATATYPE", "Float64", false);
  // Its direct way to read a raw file pads one that is cut short with zeros.
  settings_.emplace_back("GDAL_ONE_BIG_READ", "NO", false);
  settings_.emplace_back("OGR_XLSX_HEADERS", "DISABLE", false);
  settings_.emplace_back("OGR_XLSX_FIELD_TYPES", "STRING", false);
  CPLErrorReset();
}

Dataset::Dataset(const DataFile& file, const GdalSource& source, int page)
    : file_(file), source_(source) {
  turn_to(page);
  if (page == 0) record_files();
}

void Dataset::turn_to(int page) {
  const GdalSource& source = source_;
  const std::string name = relative_name(source.path);
  const char* drivers[] = {source.driver, nullptr};
  const unsigned kind = source.kind == GdalSource::image    ? GDAL_OF_RASTER
                        : source.kind == GdalSource::arrays ? GDAL_OF_MULTIDIM_RASTER
                                                            : GDAL_OF_VECTOR;
  std::string address = page > 0 ? fmt::format("GTIFF_DIR:{}:{}", page, name) : name;
  if (dataset_ && source.driver != std::string_view("GTiff")) {
    const std::string key = fmt::format("SUBDATASET_{}_NAME", page);
    address = CSLFetchNameValueDef(dataset_->GetMetadata("SUBDATASETS"), key.c_str(), name.c_str());
  }
  dataset_.reset(GDALDataset::Open(address.c_str(), kind | GDAL_OF_READONLY | GDAL_OF_VERBOSE_ERROR,
                                   drivers, nullptr, neighbours_of(name).List()));
  if (!dataset_) fail_as_damaged();
}

void Dataset::record_files() const {
  const fs::path folder = fs::path(relative_name(source_.path)).parent_path();
  const CPLStringList names(dataset_->GetFileList());
  for (int i = 0; i < names.size(); ++i) {
    const fs::path inside =
        fs::path(names[i]).lexically_normal().lexically_relative(folder.lexically_normal());
    if (inside.empty() || *inside.begin() == "..") {
      file_.fail(
          fmt::format("points to {}, which is outside its folder and so is not read", names[i]));
    }
    // If the host program has registered more drivers, a VRT could lead anywhere.
    if (head_of(names[i]).contains("<VRTDataset")) {
      file_.fail(fmt::format("points to the VRT file {}, which is not read", names[i]));
    }
    file_.files.record_file(source_.path.parent_path() / inside);
  }
  if (names.empty()) file_.files.record_file(source_.path);
  // A sidecar that comes or goes changes the data too.
  if (source_.kind != GdalSource::image) return;
  std::set<std::string> sorted;
  for (int i = 0; i < names.size(); ++i) sorted.insert(CPLGetFilename(names[i]));
  std::string listing;
  for (const std::string& name : sorted) listing += name + "/";
  file_.files.record(fs::path(source_.path) += " and its sidecars", listing);
}

void Dataset::Close::operator()(GDALDataset* dataset) const {
  const GdalScope scope;
  if (auto* with_sidecar = dynamic_cast<GDALPamDataset*>(dataset)) {
    with_sidecar->SetPamFlags(with_sidecar->GetPamFlags() | GPF_NOSAVE);
  }
  GDALClose(dataset);
}

void Dataset::fail_as_damaged() const {
  file_.fail(fmt::format("is {} that is cut short, damaged or without values ({})",
                         source_.description, CPLGetLastErrorMsg()));
}

void take_coordinate_system(const OGRSpatialReference* system, GridFile& grid) {
  if (system == nullptr || system->IsEmpty()) return;
  char* text = nullptr;
  if (system->exportToWkt(&text, std::array<const char*, 2>{"FORMAT=WKT2"}.data()) == OGRERR_NONE)
    grid.coordinate_system = text;
  CPLFree(text);
  if (system->IsGeographic() != 0) {
    grid.position_unit = "deg";
    grid.metres_per_unit = system->GetSemiMajor() * std::numbers::pi / 180;
  } else if (system->IsProjected() != 0) {
    const char* name = "";
    grid.metres_per_unit = system->GetLinearUnits(&name);
    grid.position_unit = grid.metres_per_unit == 1 ? "m" : name;
  }
}

double stored_no_data(double value, GDALDataType type) {
  return type == GDT_Float32 && std::abs(value) < FLT_MAX ? static_cast<float>(value) : value;
}

void sortie_decode_with_gdal(const DataFile& file, const GdalSource& source,
                             std::optional<Decoded>& result) {
  const GdalScope scope;
  register_drivers(source);
  if (file.options.sheet && source.kind != GdalSource::workbook) {
    file.fail(fmt::format("is {}, so it has no `sheet`", source.description));
  }
  if (source.kind == GdalSource::workbook) {
    result = read_workbook(file, source);
  } else {
    result =
        source.kind == GdalSource::image ? open_image(file, source) : open_arrays(file, source);
  }
}

}  // namespace sortie
