// The scenario keys of the `terrain` environment.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "environments/ranges.hpp"
#include "environments/site_columns.hpp"
#include "environments/terrain/layer_options.hpp"

namespace sortie {

struct TerrainOptions : SiteOptions {
  struct Region : Ranges {
    std::vector<double> success;

    void declare(Declarations& options);
  };

  std::optional<std::string> file;
  std::string x_column = "x";
  std::string y_column = "y";

  std::optional<std::int32_t> width;
  std::optional<std::int32_t> height;
  std::optional<std::int32_t> patch_size;
  std::optional<std::vector<double>> cover;

  std::optional<double> cell_size;
  std::optional<double> cell_height;
  std::optional<std::vector<std::string>> classes;
  std::optional<std::vector<double>> success;
  std::vector<Region> region;
  bool classes_known = false;

  std::optional<std::string> position_unit;
  std::optional<std::string> elevation_unit;
  bool elevation_trend = false;
  std::optional<Ranges> crop;
  std::int32_t bin = 1;
  std::optional<std::vector<double>> random_window;

  // `check` reads these from the two tables below.
  std::optional<LayerOptions> elevation;
  std::vector<LayerOptions> layers;
  Value elevation_table;
  Value layer_tables;

  void declare(Declarations& options);
  void check(const Section& table);
  /// With the layers marked that need no values. Fails unless the rest, and the sites, have a
  /// source.
  TerrainOptions settled(const Section& table, const InputFiles& files) const;

  /// Those of the table's columns that layers read from that file.
  std::vector<std::size_t> layer_columns(const std::string& from, const Table& table) const;

 private:
  void read_layers(const Section& table);
  void check_sites(const Section& table) const;
};

/// Fails at the first of the keys that the table has.
void refuse_any(const Section& table, std::initializer_list<const char*> keys, const char* why);

}  // namespace sortie
