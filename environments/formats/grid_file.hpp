// Bands of numbers on rows and columns: an image, a map, a cube or an array. Its size is known
// before its values are read, and those are read a slab at a time.
#pragma once

#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/raster/raster.hpp"

namespace sortie {

struct DataFile;

class GridFile {
 public:
  struct Band {
    std::string name = {};
    std::string unit = {};
    double no_data = NAN;
    double scale = 1;
    double offset = 0;
    std::map<double, std::string> categories = {};  ///< Names for its values.
  };

  virtual ~GridFile() = default;

  std::size_t cells() const { return width * height; }
  /// Of a cell's centre, in the file's coordinates; or else its column and row.
  Position position(std::size_t column, std::size_t row) const;

  /// Their own if those tell them all apart, and otherwise `prefix` and a number from 1.
  std::vector<std::string> band_names(std::string_view prefix) const;

  /// By its name or its number from 1. Throws an InputError that tells how to set `key`.
  std::size_t find_band(const std::string& wanted, std::string_view key) const;

  /// Writes those bands of one cell after another, row by row from the top. What is missing is NaN.
  virtual void read(std::span<const std::size_t> chosen, std::span<double> values);
  std::vector<double> read_band(std::size_t band);
  /// By cell: whether it is above 0 in any of those bands.
  std::vector<bool> filled_cells(std::span<const std::size_t> chosen);

  std::string description;         ///< Such as "an ENVI image".
  std::string title;               ///< What the file says of itself.
  std::vector<std::string> notes;  ///< What was assumed.
  std::size_t width = 0;
  std::size_t height = 0;
  std::vector<Band> bands;
  bool is_list = false;     ///< Its rows are points that lie nowhere, and it has one column.
  bool is_picture = false;  ///< Its values are colours.

  std::vector<double> xs;  ///< By column and by row. Both are empty if the file has no coordinates.
  std::vector<double> ys;
  Position shear;  ///< For a turned grid: what each row adds to x, and each column to y.
  std::string position_unit;
  std::string coordinate_system;  ///< As well-known text; empty if the file does not say.
  double metres_per_unit = 0;     ///< Along y; 0 if the file does not say.

 protected:
  enum Role { rows, columns, layers };
  struct Axis {
    std::size_t size = 1;
    std::size_t chunk = 1;  ///< A slab is best cut at multiples of this.
    Role role = layers;
    bool is_reversed = false;
  };
  using Index = std::array<std::size_t, 3>;

  /// Gives two or three axes their roles. The bands lie along `band_axis`, if there is one, unless
  /// the user says otherwise. If that `is_assumed`, a doubtful shape is noted.
  void arrange(std::vector<Axis> shape, std::optional<std::size_t> band_axis, const DataFile& file,
               bool is_assumed = true);
  /// Sets the width, height and number of bands, once the axes are final.
  void settle(const DataFile& file);

  /// The stored numbers in a box, with the last axis fastest. It is cut along one axis at most.
  virtual void read_slab(Index /*first*/, Index /*count*/, double* /*values*/) {}

  std::array<Axis, 3> axes_;  ///< As stored. Spare ones come last.

 private:
  std::size_t slab_axis() const;
  template <class Visit>
  void visit_values(std::span<const std::size_t> chosen, const Visit& visit);
};

/// Whether two or more numbers rise or fall in equal steps, to a tenth of one, as coordinates do.
bool is_evenly_spaced(std::span<const double> places);

}  // namespace sortie
