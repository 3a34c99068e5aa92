#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "environments/formats/cell_text.hpp"
#include "environments/formats/image.hpp"
#include "environments/formats/raster_limits.hpp"
#include "environments/formats/scan.hpp"

namespace sortie {
namespace {

/// Whether most of what the row holds is numbers, unlike a title or "Width, 980".
bool is_numeric(DelimitedText& row) {
  std::ptrdiff_t balance = 0;
  for (const std::string_view cell : row.cells()) {
    if (!cell.empty()) balance += read_number(cell).is_number() ? 1 : -1;
  }
  return balance > 0 && !row.is_comment();
}

/// A data frame's header: an empty corner, then names, or the numbers from 0 or 1 on.
bool is_frame_header(DelimitedText& row) {
  const std::size_t width = row.filled_cells();
  if (width < 3 || !row.cells()[0].empty()) return false;
  if (!is_numeric(row)) return std::ranges::count(row.cells().first(width), "") == 1;
  const std::size_t start = row.cells()[1] == "0" ? 0 : 1;
  for (std::size_t column = 1; column < width; ++column) {
    if (row.cells()[column] != std::to_string(start + column - 1)) return false;
  }
  return true;
}

/// Moves to the first row of numbers. Returns how many columns of labels precede them.
std::optional<std::size_t> skip_titles(DelimitedText& text, std::string& title) {
  std::size_t frame_width = 0;
  while (text.next()) {
    if (is_frame_header(text)) {
      frame_width = text.filled_cells();
    } else if (is_numeric(text)) {
      return frame_width > 0 && text.filled_cells() <= frame_width ? 1 : 0;
    } else {
      for (const std::string_view cell : text.cells()) title.append(cell).append(" ");
    }
  }
  return std::nullopt;
}

/// Empty cells that end the first row are trailing separators, unless another row fills them.
std::size_t find_width(DelimitedText text) {
  const std::size_t written = text.cells().size();
  std::size_t width = text.filled_cells();
  while (width < written && text.next()) {
    if (!text.is_comment()) width = std::clamp(text.filled_cells(), width, written);
  }
  return width;
}

}  // namespace

void read_matrix(DelimitedText text, std::size_t channels, Image& image) {
  image.values.clear();
  image.width = image.height = 0;
  image.title.clear();
  const std::optional<std::size_t> labels = skip_titles(text, image.title);
  if (!labels) return;

  const std::size_t written = text.cells().size();
  const std::size_t width = find_width(text);
  image.width = width - *labels;
  image.first_line = text.line();
  const std::size_t rows = text.most_rows_left() + 1;
  check_raster_size(text.name(), rows * image.width, channels);
  image.values.reserve(std::min(rows * image.width, text.bytes()));

  std::vector<double> row;
  do {
    if (text.is_comment()) continue;
    text.numbers(row);
    const std::size_t cells =
        row.size() == width && !std::isnan(row.back()) ? width : text.filled_cells();
    if (cells > width || (cells < width && row.size() < written)) {
      text.fail_as_ragged(width, fmt::format("line {}", image.first_line));
    }
    const std::span<double> counts = std::span(row).subspan(*labels, image.width);
    if (const std::optional<std::size_t> bad = find_bad_count(counts)) {
      text.fail(fmt::format("column {}: found {}, expected {}", *labels + *bad + 1, counts[*bad],
                            count_rule));
    }
    image.values.insert(image.values.end(), counts.begin(), counts.end());
    image.last_line = text.line();
    ++image.height;
  } while (text.next());
}

}  // namespace sortie
