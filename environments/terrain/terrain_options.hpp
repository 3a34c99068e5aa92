// The scenario keys of the `terrain` environment.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "environments/site_columns.hpp"

namespace sortie {

struct TerrainOptions : SiteOptions {
  struct Region {
    std::optional<std::vector<double>> x;
    std::optional<std::vector<double>> y;
    std::vector<double> success;

    void declare(Declarations& options);
    void check(const Section& table) const;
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

  void declare(Declarations& options);
  void check(const Section& table) const;
};

}  // namespace sortie
