// Text matrices, the names of their files, and NumPy arrays.
#include "environments/formats/channel_names.hpp"
#include "environments/formats/image.hpp"
#include "environments/formats/numpy_array.hpp"
#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sortie;
  return fuzz::tolerate_refusal(data, size, [](const std::string& bytes) {
    if (is_numpy_array(bytes)) {
      fuzz::finish(read_numpy_array(bytes, {}));
      return;
    }
    classify_files({bytes.substr(0, 20), "Si K"});
    Image image;
    read_matrix(DelimitedText("matrix", bytes), 1, image);
    fuzz::require(image.values.size() == image.width * image.height);
    for (const double value : image.values)
      fuzz::require(std::isnan(value) || fuzz::is_count(value));
  });
}
