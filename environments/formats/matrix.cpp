#include "environments/formats/matrix.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "environments/formats/cell_text.hpp"
#include "environments/formats/raster_limits.hpp"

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

/// Empty cells that end the first row are trailing separators, unless another row fills them.
std::size_t find_width(DelimitedText text) {
  const std::size_t written = text.cells().size();
  std::size_t width = text.filled_cells();
  while (width < written && text.next()) {
    if (!text.is_comment()) width = std::clamp(text.filled_cells(), width, written);
  }
  return width;
}

class Matrix final : public GridFile {
 public:
  explicit Matrix(DelimitedText& text) {
    description = "a matrix";
    bands.resize(1);
    std::size_t named_columns = 0;  // Below an empty corner, as a data frame has.
    for (bool has_row = text.next(); !has_row || !is_numeric(text); has_row = text.next()) {
      if (!has_row) return;
      const auto cells = text.cells().first(text.filled_cells());
      if (cells[0].empty() && std::ranges::count(cells, "") == 1) named_columns = cells.size();
      for (const std::string_view cell : cells) title.append(cell).append(" ");
    }
    read_rows(text);
    if (named_columns > 2 && named_columns >= width && width > 1) {
      take_first_column();
    } else if (std::isnan(values_[0])) {
      take_coordinates();
    }
    if (text.has_percent_signs()) bands[0].unit = "%";
  }

  void read(std::span<const std::size_t> /*chosen*/, std::span<double> values) override {
    std::ranges::transform(values_, values.begin(), [](double v) { return is_fill(v) ? NAN : v; });
  }

 private:
  void read_rows(DelimitedText& text) {
    const std::size_t written = text.cells().size();
    const std::size_t first_line = text.line();
    width = find_width(text);
    const std::size_t most = (text.most_rows_left() + 1) * width;
    check_raster_size(text.name(), most, 1);
    values_.reserve(std::min(most, text.bytes()));
    std::vector<double> row;
    do {
      if (text.is_comment()) continue;
      text.numbers(row);
      const std::size_t cells =
          row.size() == width && !std::isnan(row.back()) ? width : text.filled_cells();
      if (cells > width || (cells < width && row.size() < written)) {
        text.fail_as_ragged(width, fmt::format("line {}", first_line));
      }
      values_.insert(values_.end(), row.begin(), row.begin() + width);
      ++height;
    } while (text.next());
  }

  void take_first_column() {
    for (std::size_t row = 0; row < height; ++row) {
      std::copy_n(&values_[row * width + 1], width - 1, &values_[row * (width - 1)]);
    }
    values_.resize(--width * height);
  }

  void take_coordinates() {
    if (width < 3 || height < 2) return;
    std::vector<double> across(&values_[1], values_.data() + width);
    std::vector<double> down;
    for (std::size_t row = 1; row < height; ++row) down.push_back(values_[row * width]);
    const bool only_counts =
        across[0] * (across[0] - 1) == 0 && across.back() == across[0] + width - 2;
    const bool is_place = width > 3 && (height == 2 || is_evenly_spaced(down));
    if (!is_evenly_spaced(across) || !(only_counts || is_place)) return;
    values_.erase(values_.begin(), values_.begin() + width);
    --height;
    take_first_column();
    if (only_counts) return;
    xs = across;
    ys = down;
    notes.emplace_back("its first row is taken for x, and its first column for y");
  }

  std::vector<double> values_;
};

}  // namespace

std::unique_ptr<GridFile> read_matrix(DelimitedText text) { return std::make_unique<Matrix>(text); }

}  // namespace sortie
