// Formats that Sortie knows by name only, each with the way in from Python.
#include <fmt/format.h>

#include "environments/formats/data_file.hpp"

namespace sortie {
namespace {

struct Unread {
  const char* kind;
  const char* python;  ///< Loads it from `path`.
};

constexpr const char* by_hyperspy = "hyperspy.api.load(path).data";
constexpr Unread picture{"a picture, whose values were scaled for display",
                         "imageio.v3.imread(path)"};
constexpr Unread emsa{"an EMSA spectrum", by_hyperspy};
constexpr Unread ripple{"a Lispix (Ripple) cube", by_hyperspy};

const std::map<std::string, Unread> by_extension{
    {".mat", {"a MATLAB file", R"(scipy.io.loadmat(path)["NAME"])"}},
    {".npz", {"a NumPy archive", R"(numpy.load(path)["NAME"])"}},
    {".bcf",
     {"a Bruker hypermap", R"(hyperspy.api.load(path, select_type="spectrum_image").data)"}},
    {".wdf", {"a Renishaw WiRE file", by_hyperspy}},
    {".rpl", ripple},
    {".msa", emsa},
    {".emsa", emsa},
    {".xls", {"an old Excel workbook", "pandas.read_excel(path)"}},
    {".ods", {"an OpenDocument spreadsheet", "pandas.read_excel(path)"}},
    {".png", picture},
    {".jpg", picture},
    {".jpeg", picture},
    {".bmp", picture}};

const Unread* find_unread(std::filesystem::path path) {
  const std::string extension = extension_of(path);
  if (extension == ".raw" && !head_of(path.replace_extension(".rpl")).empty()) return &ripple;
  const auto found = by_extension.find(extension);
  return found != by_extension.end() ? &found->second : nullptr;
}

const RegisterFormat unread(
    "unread",
    {[](const std::filesystem::path& path, std::string_view /*head*/) {
       return find_unread(path) != nullptr ? Format::by_name : Format::none;
     },
     [](const DataFile& file) -> Decoded {
       const Unread& format = *find_unread(file.path);
       file.fail(fmt::format(
           "is {} ({}), which Sortie does not read. Load it in Python, with\n    data = {}\n  and "
           "pass the array as sortie.run(scenario, set={{\"environment.file\": data}}), or "
           "numpy.save it as .npy",
           format.kind, extension_of(file.path), format.python));
     }});

const RegisterFormat vrt(
    "vrt", {[](const std::filesystem::path& path, std::string_view head) {
              const bool is_vrt = extension_of(path) == ".vrt" || head.contains("<VRTDataset");
              return is_vrt ? Format::by_content : Format::none;
            },
            [](const DataFile& file) -> Decoded {
              file.fail(
                  "is a VRT file, which can point to any file or address, so it is not read. "
                  "Make it a GeoTIFF with gdal_translate");
            }});

}  // namespace
}  // namespace sortie
