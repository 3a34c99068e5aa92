// Reads where an expedition's rocks lie, and what science is worth.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "environments/formats/data_file.hpp"
#include "scenarios/loading/settings.hpp"
#include "sim/expedition/plan.hpp"

namespace sortie {

struct RockOptions : FileOptions {
  Value at;
  std::optional<std::size_t> count;
  std::optional<std::string> file;
  std::string x_column = "x";
  std::string y_column = "y";
  std::vector<std::string> kinds;
  Value prior;
  std::vector<double> value;
  double repeat_value = 1;

  void declare(Declarations& options);
  void check(const Section& table) const;
};

/// The plan must have its map.
void read_rocks(Settings& settings, ExpeditionPlan& plan);

}  // namespace sortie
