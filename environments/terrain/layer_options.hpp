// The scenario keys of a layer of real values, or of the elevation.
#pragma once

#include <optional>
#include <string>

#include "environments/formats/data_file.hpp"
#include "environments/formats/table.hpp"

namespace sortie {

/// The name and the unit in a heading such as "Cd (mg/kg)".
std::pair<std::string, std::string> split_heading(const std::string& heading);

struct LayerOptions : FileOptions {
  std::string name;

  std::optional<std::string> file;
  Value band;
  std::optional<std::string> column;
  std::optional<std::string> x_column;
  std::optional<std::string> y_column;

  std::optional<double> length_scale;
  double mean = 0;
  double sd = 1;
  double roughness = 0.5;

  std::optional<std::string> coarsens;
  std::int32_t factor = 4;
  double noise = 0;

  std::optional<bool> known;
  std::optional<std::string> unit;
  bool is_unknown = false;  ///< Real readings are to come, so its file gives only its sites.

  void declare(Declarations& options);
  void check(const Section& table) const;

  /// Its heading may end with a unit in brackets.
  std::optional<std::size_t> find_column(const Table& table) const;
  bool is_read() const { return !length_scale && !coarsens; }
};

}  // namespace sortie
