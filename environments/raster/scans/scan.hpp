// What the user asks of a scan's file, and the points that are read from it.
#pragma once

#include "environments/formats/data_file.hpp"

namespace sortie {

/// The bins of a spectrum that belong to one element: from 0, with both ends included.
struct ElementWindow {
  std::string name;
  std::size_t first;
  std::size_t last;
};

struct ScanChoices : FileOptions {
  std::vector<std::string> channels;  ///< Empty for the file's default.
  std::vector<std::string> exclude;
  std::vector<std::string> channel_names;
  std::optional<std::string> x_column, y_column, id_column, channel_column, repeats;
  std::optional<std::string> positions;
  std::vector<ElementWindow> windows;  ///< Empty for the standard ones.
  bool all_bins = false;
  std::optional<double> counts_per_unit;
};

struct ScanRequest : DataFile {
  ScanRequest(std::filesystem::path file, const ScanChoices& asked, InputFiles& inputs)
      : DataFile{std::move(file), asked, inputs}, choices(asked) {}

  const ScanChoices& choices;
};

/// Unlike a finished raster's, its counts may be negative, and they and its positions NaN.
struct LoadedScan {
  std::string description;  ///< Such as "a PIQUANT table".
  Raster raster = {};
  /// By point, or empty for none: a channel that was not chosen shows that it is no padding.
  std::vector<bool> has_other_counts = {};
  bool has_negatives = false;  ///< Other than −1, perhaps in a channel that was not chosen.
  bool is_settled = false;     ///< It has no negative counts left.
  std::string unit_sign = {};  ///< What says that its values are no counts, if anything does.
  std::vector<std::string> notes = {};
  bool is_from_spectra = false;  ///< Its channels are windows or bins of raw spectra.

  /// Notes "left out 3 points: <reason>", unless `count` is 0.
  void leave_out(std::size_t count, std::string_view noun, std::string_view reason);
  /// Notes "left out (<reason>): a, b and c", unless there are no names.
  void leave_out(const std::vector<std::string>& names, std::string_view reason);

  /// Makes room for this many counts.
  void reserve(std::size_t values);
  /// Whether some point has no counts, as far as is known.
  bool may_have_padding() const;
  /// Keeps the points whose flag is set, in order.
  void keep_points(const std::vector<bool>& flags);
  /// Makes −1 missing, unless there are other negative values. The rest become 0.
  void settle_negatives();
  /// Sets `file_dwell` to the mean of those live times that are no placeholders.
  void take_dwell(std::span<const double> seconds);
};

}  // namespace sortie
