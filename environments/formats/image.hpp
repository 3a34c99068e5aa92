// One element's image, from a text matrix or a TIFF file.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "environments/formats/delimited_text.hpp"

namespace sortie {

struct Image {
  std::size_t width = 0;
  std::size_t height = 0;      ///< 0 if the file holds no matrix.
  std::vector<double> values;  ///< Row by row; NaN where missing.
  std::size_t first_line = 0;  ///< Of a text matrix's first row; 0 for a TIFF.
  std::size_t last_line = 0;
  std::string title;  ///< The rows above a text matrix.
};

// Both replace `image`, reusing its memory. They refuse one so large that `channels` of its size
// would pass the limits.

/// Title rows are skipped, as are the row and column labels of a saved data frame.
void read_matrix(DelimitedText text, std::size_t channels, Image& image);

/// One page of one integer or floating-point sample per pixel, in strips or tiles.
void read_tiff(const std::filesystem::path& path, std::size_t channels, Image& image);

}  // namespace sortie
