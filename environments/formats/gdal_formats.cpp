#include "environments/formats/gdal_formats.hpp"

#include <algorithm>

#include <dlfcn.h>

#include "environments/formats/cell_text.hpp"
#include "sim/system/installation.hpp"

namespace sortie {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr auto image = GdalSource::image;

std::optional<GdalSource> by_content(const fs::path& path, std::string_view head) {
  const auto has = [&](std::string_view text) { return head.contains(text); };
  const auto opens = [&](auto... texts) { return (head.starts_with(texts) || ...); };
  const std::string extension = extension_of(path);
  const std::string opening = folded(head.substr(0, 6));
  if (opens("II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv))
    return {{image, "GTiff", "a TIFF image", path}};
  if (opens("CDF\1", "CDF\2", "CDF\5") || (opens("\x89HDF") && extension.starts_with(".nc"))) {
    return {{GdalSource::arrays, "netCDF", "a netCDF file", path}};
  }
  if (opens("\x89HDF")) return {{GdalSource::arrays, "HDF5", "an HDF5 file", path}};
  if (opens("PK\3\4") && (extension == ".xlsx" || extension == ".xlsm")) {
    return {{GdalSource::workbook, "XLSX", "a workbook", path}};
  }
  if (opens("ENVI\n", "ENVI\r", "ENVI ") && has("samples"))
    return {{image, "ENVI", "an ENVI image", path}};
  if (has("IsisCube")) return {{image, "ISIS3", "an ISIS3 cube", path}};
  if (has("PDS_VERSION_ID") || has("ODL_VERSION_ID")) return {{image, "PDS", "a PDS3 image", path}};
  if (has("<Product_Observational")) return {{image, "PDS4", "a PDS4 image", path}};
  if (opening == "ncols" || opening == "nrows")
    return {{image, "AAIGrid", "an ESRI ASCII grid", path}};
  return std::nullopt;
}

/// The first file that exists with one of these extensions, in place of the path's own or after it.
fs::path neighbour(const fs::path& path, std::initializer_list<const char*> extensions) {
  for (std::string extension : extensions) {
    for (int spelling = 0; spelling < 2; ++spelling) {
      for (const fs::path& other :
           {fs::path(path) += extension, fs::path(path).replace_extension(extension)}) {
        if (other != path && !head_of(other).empty()) return other;
      }
      std::ranges::transform(extension, extension.begin(), ::toupper);
    }
  }
  return {};
}

/// Bare values are known by the header or label beside them. A table may well have a label too.
std::optional<GdalSource> by_label(const fs::path& path, std::string_view head) {
  const std::string extension = extension_of(path);
  const bool is_text =
      std::ranges::all_of(head, [](unsigned char c) { return c >= ' ' || std::isspace(c); });
  if (extension == ".csv" || extension == ".txt" || (is_text && extension != ".img"))
    return std::nullopt;
  for (const char* kind : {".hdr", ".lbl", ".xml"}) {
    const fs::path label = neighbour(path, {kind});
    std::optional<GdalSource> source = by_content(label, head_of(label));
    if (source && source->driver == "ENVI"sv) source->path = path;
    if (source) return source;
  }
  return std::nullopt;
}

Format::Evidence recognise(const fs::path& path, std::string_view head) {
  if (by_content(path, head)) return Format::by_content;
  return by_label(path, head) ? Format::by_neighbour : Format::none;
}

Decoded decode(const DataFile& file) {
  const std::string head = head_of(file.path);
  std::optional<GdalSource> source = by_content(file.path, head);
  if (source && source->driver == "ENVI"sv) {
    source->path =
        neighbour(file.path, {"", ".img", ".dat", ".bsq", ".bil", ".bip", ".raw", ".bin", ".envi"});
    if (source->path.empty()) file.fail("is an ENVI header, but its data file is not beside it");
  }
  if (!source) source = by_label(file.path, head);

  void* module = dlopen((library_folder() / "libsortie-gdal.so").c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (module == nullptr) throw std::runtime_error(std::string("cannot load GDAL: ") + dlerror());
  const auto entry = reinterpret_cast<decltype(&sortie_decode_with_gdal)>(
      dlsym(module, "sortie_decode_with_gdal"));
  std::optional<Decoded> result;
  entry(file, source.value(), result);
  return std::move(result).value();
}

const RegisterFormat registered("gdal", {recognise, decode});

}  // namespace
}  // namespace sortie
