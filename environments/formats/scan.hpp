// What every raster reader is asked for, and what it returns.
#pragma once

#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "sim/raster/raster.hpp"

namespace sortie {

/// The bins of a spectrum that belong to one element: from 0, with both ends included.
struct ElementWindow {
  std::string name;
  std::size_t first;
  std::size_t last;
};

struct ScanRequest {
  std::filesystem::path file;
  std::filesystem::path positions = {};         ///< Empty for the file's own.
  std::vector<std::string> channels = {};       ///< Empty for the file's default.
  std::vector<std::string> channel_names = {};  ///< For an array, which has none.
  std::vector<ElementWindow> windows = {};      ///< Empty for the standard ones.
  bool all_bins = false;
  std::optional<double> counts_per_unit = {};
  std::string decimal = {};

  /// Throws an InputError that reads "file: problem".
  [[noreturn]] void fail(std::string_view problem) const;
};

/// What was left out or assumed, for `sortie check`.
struct Notes {
  std::vector<std::string> lines;

  /// Notes "left out 3 points: <reason>", unless `count` is 0.
  void leave_out(std::size_t count, std::string_view noun, std::string_view reason);
  /// Notes "left out (<reason>): a, b and c", unless there are no names.
  void leave_out(const std::vector<std::string>& names, std::string_view reason);
};

/// A file's points as they were read. Unlike a finished raster's, its counts and positions may be
/// NaN, for missing.
struct LoadedScan {
  enum class Format { point_table, images, raw_spectra, array };

  Format format;
  std::string description;  ///< Such as "a PIQUANT table".
  Raster raster = {};
  /// By point, or empty for none: a channel that was not chosen shows that it is no padding.
  std::vector<bool> has_other_counts = {};
  std::vector<double> pmcs = {};  ///< PIXL's point ids, if the file has them.
  bool is_concentration = false;
  Notes notes = {};

  /// Makes room for this many counts.
  void reserve(std::size_t values);
  /// Keeps the points whose flag is set, in order.
  void keep_points(const std::vector<bool>& flags);
  /// Gives the points positions as pixels, row by row.
  void arrange_in_rows(std::size_t width);
};

/// Turns the placeholder −1 into NaN, and −0 into 0. False for another negative or an infinity.
inline bool accept_count(double& value) {
  value = value == -1 ? std::numeric_limits<double>::quiet_NaN() : value + 0.0;
  return !(value < 0 || value > std::numeric_limits<double>::max());
}

/// `accept_count` for many. Returns the index of the first that is refused, if any.
std::optional<std::size_t> find_bad_count(std::span<double> values);

/// What `accept_count` allows, for messages.
constexpr const char* count_rule = "a count of 0 or more, or -1, NaN or nothing for a missing one";

}  // namespace sortie
