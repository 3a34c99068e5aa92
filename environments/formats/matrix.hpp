// Rows of numbers as a grid of one band.
#pragma once

#include <memory>

#include "environments/formats/delimited_text.hpp"
#include "environments/formats/grid_file.hpp"

namespace sortie {

/// Title rows are skipped. Below an empty corner, the first row and column are labels, which are
/// coordinates unless they only count. With no row of numbers, the grid has no cells.
std::unique_ptr<GridFile> read_matrix(DelimitedText text);

}  // namespace sortie
