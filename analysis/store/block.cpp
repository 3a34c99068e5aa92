#include "analysis/store/block.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <ranges>
#include <stdexcept>
#include <utility>

namespace sortie {

static_assert(std::endian::native == std::endian::little, "blocks are copied as they lie");

std::vector<TrialRange> subtract(TrialRange wanted, std::span<const TrialRange> held) {
  std::vector<TrialRange> gaps;
  for (const TrialRange& range : held) {
    const std::uint32_t gap_end = std::min(range.first, wanted.end);
    if (gap_end > wanted.first) gaps.push_back({wanted.first, gap_end});
    wanted.first = std::max(wanted.first, range.end);
  }
  if (wanted.first < wanted.end) gaps.push_back(wanted);
  return gaps;
}

namespace {

enum ColumnForm : char { one_value, every_value, listed_values };

/// Lists a column's different values, and each row's place in that list.
class ValueList {
 public:
  explicit ValueList(std::size_t rows)
      : most_(std::min(longest, rows - rows / 8)),
        slots_(8 * std::bit_ceil(most_)),
        places_(rows, '\0') {}

  /// False if the values are so many that a list would save nothing.
  bool take(const double* column, std::size_t stride) {
    std::ranges::fill(slots_, 0);
    std::uint16_t* const slots = slots_.data();
    const std::size_t last_slot = slots_.size() - 1;
    const int shift = std::countl_zero(last_slot);
    std::size_t size = 0;
    for (char& place : places_) {
      const auto bits = std::bit_cast<std::uint64_t>(*column);
      column += stride;
      std::size_t slot = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15 >> shift;
      while (slots[slot] != 0 && values_[slots[slot] - 1] != bits) slot = (slot + 1) & last_slot;
      if (slots[slot] == 0) {
        if (size + 1 >= most_) return false;
        values_[size] = bits;
        slots[slot] = ++size;
      }
      place = static_cast<char>(slots[slot] - 1);
    }
    size_ = size;
    return true;
  }

  void append_to(std::string& bytes) const {
    bytes += static_cast<char>(size_);
    bytes.append(reinterpret_cast<const char*>(values_.data()), size_ * sizeof(double));
    bytes += places_;
  }

 private:
  static constexpr std::size_t longest = 256;

  std::size_t most_;
  std::vector<std::uint16_t> slots_;  ///< A hash table of places, from 1.
  std::array<std::uint64_t, longest> values_{};
  std::size_t size_ = 0;
  std::string places_;
};

bool has_one_value(const double* column, std::size_t stride, std::size_t rows) {
  const auto bits = [&](std::size_t row) {
    return std::bit_cast<std::uint64_t>(column[row * stride]);
  };
  return std::ranges::all_of(std::views::iota(1UZ, rows),
                             [&](std::size_t row) { return bits(row) == bits(0); });
}

void append_values(const double* column, std::size_t stride, std::size_t rows, std::string& bytes) {
  const std::size_t start = bytes.size();
  bytes.resize(start + rows * sizeof(double));
  char* const out = &bytes[start];
  for (std::size_t row = 0; row < rows; ++row)
    std::memcpy(out + row * sizeof(double), &column[row * stride], sizeof(double));
}

}  // namespace

std::string encode_block(std::span<const double> rows, std::size_t width) {
  const std::size_t count = rows.size() / width;
  std::string bytes;
  bytes.reserve(width + rows.size_bytes());
  ValueList list(count);
  for (const double& top : rows.first(width)) {
    if (has_one_value(&top, width, count)) {
      bytes.push_back(one_value);
      append_values(&top, width, 1, bytes);
    } else if (list.take(&top, width)) {
      bytes.push_back(listed_values);
      list.append_to(bytes);
    } else {
      bytes.push_back(every_value);
      append_values(&top, width, count, bytes);
    }
  }
  return bytes;
}

Block::Block(std::string_view bytes, TrialRange trials, std::size_t rows, std::size_t width,
             bool has_trial_column)
    : trials_(trials), rows_(rows), has_trial_column_(has_trial_column) {
  const auto take = [&](std::size_t count) {
    return std::exchange(bytes, bytes.substr(count)).data();
  };
  columns_.reserve(width);
  for (std::size_t column = 0; column < width; ++column) {
    const char form = *take(1);
    const std::size_t values = form == listed_values ? static_cast<std::uint8_t>(*take(1))
                               : form == every_value ? rows
                                                     : 1;
    ColumnView& view = columns_.emplace_back(take(values * sizeof(double)),
                                             form == one_value ? 0 : sizeof(double), nullptr);
    if (form != listed_values) continue;
    view.places = reinterpret_cast<const std::uint8_t*>(take(rows));
    std::uint8_t last = 0;
    for (const std::uint8_t place : std::span(view.places, rows)) last = std::max(last, place);
    if (last >= values) throw std::out_of_range("a row of a block has no value");
  }
}

}  // namespace sortie
