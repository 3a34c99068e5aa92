// The numbers that stand in for a measurement, in a file of any format.
#pragma once

#include <cmath>
#include <limits>

namespace sortie {

/// What a cell such as "<LOD" reads as: all but 0, and yet told from any other number.
constexpr double below_detection = -std::numeric_limits<double>::denorm_min();

/// Whether a number stands for a missing one, in any file: −9999, or the end of a float's range.
inline bool is_fill(double number) { return number == -9999 || std::abs(number) > 3.4e38; }

/// −1 stands for a missing number too, unless the file has negative values.
inline bool marks_missing(double number, bool has_negatives) {
  return number == -1 && !has_negatives;
}

/// Whether it shows that a file has negative values, so that −1 there is no placeholder.
inline bool is_truly_negative(double number) { return number < below_detection && number != -1; }

}  // namespace sortie
