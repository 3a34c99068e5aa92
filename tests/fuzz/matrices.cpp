// Text matrices, the names of their files, and NumPy arrays.
#include <unistd.h>

#include "environments/formats/matrix.hpp"
#include "environments/raster/scans/channel_names.hpp"
#include "environments/raster/scans/grid_scan.hpp"
#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sortie;
  return fuzz::tolerate_refusal(data, size, [](const std::string& bytes) {
    if (bytes.starts_with("\x93NUMPY")) {
      const auto path =
          std::filesystem::temp_directory_path() / ("fuzz-" + std::to_string(getpid()));
      write_file(path, bytes);
      InputFiles files("");
      fuzz::finish(load_scan({path, {}, files}));
      return;
    }
    classify({bytes.substr(0, 20), "Si K"}, Source::file);
    const std::unique_ptr<GridFile> matrix = read_matrix(DelimitedText("matrix", bytes));
    fuzz::finish(read_grid_scan(*matrix, {"matrix", {}, fuzz::no_files}));
  });
}
