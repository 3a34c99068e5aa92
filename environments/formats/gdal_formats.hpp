// The formats that GDAL decodes. It is slow to load, so it lives in a module, gdal/, that is loaded
// when such a file is met.
#pragma once

#include "environments/formats/data_file.hpp"

namespace sortie {

struct GdalSource {
  enum Kind { image, arrays, workbook };

  Kind kind;
  const char* driver;
  const char* description;
  /// What to open, which may be the label beside the user's file.
  std::filesystem::path path = {};
};

/// The module's one function.
extern "C" [[gnu::visibility("default")]] void sortie_decode_with_gdal(
    const DataFile& file, const GdalSource& source, std::optional<Decoded>& result);

}  // namespace sortie
