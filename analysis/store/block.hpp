// The unit of storage: one table's rows for a run of trials of one policy at one sweep point. A row
// per mission in SQLite would cost more than the mission itself.
//
// Columns follow one another, each in the shortest of the three forms that docs/results.md gives.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sortie {

/// Trials `first` up to, but not including, `end`.
struct TrialRange {
  std::uint32_t first = 0;
  std::uint32_t end = ~std::uint32_t{0};

  std::uint32_t size() const { return end - first; }
};

/// The parts of `wanted` that `held` does not cover. `held` ascends and does not overlap.
std::vector<TrialRange> subtract(TrialRange wanted, std::span<const TrialRange> held);

/// Encodes rows of `width` values, given one after another.
std::string encode_block(std::span<const double> rows, std::size_t width);

/// A view of an encoded block. In the "missions" table row i is trial `trials.first + i`; in the
/// others a last, extra column holds the trial.
class Block {
 public:
  /// Throws std::out_of_range if the bytes are too few, or a row has no value.
  Block(std::string_view bytes, TrialRange trials, std::size_t rows, std::size_t width,
        bool has_trial_column);

  std::size_t rows() const { return rows_; }

  /// Hides the rows from that trial on.
  void end_at(std::uint32_t end) {
    while (rows_ > 0 && trial(rows_ - 1) >= end) --rows_;
  }

  double at(std::size_t row, std::size_t column) const {
    const ColumnView& view = columns_[column];
    const std::size_t place = view.places != nullptr ? view.places[row] : row;
    double value = 0;
    std::memcpy(&value, view.values + place * view.stride, sizeof value);
    return value;
  }

  std::uint32_t trial(std::size_t row) const {
    return has_trial_column_ ? static_cast<std::uint32_t>(at(row, columns_.size() - 1))
                             : trials_.first + static_cast<std::uint32_t>(row);
  }

 private:
  struct ColumnView {
    const char* values;
    std::size_t stride;
    const std::uint8_t* places;  ///< Of each row's value, if they are listed once each.
  };

  TrialRange trials_;
  std::size_t rows_;
  bool has_trial_column_;
  std::vector<ColumnView> columns_;
};

}  // namespace sortie
