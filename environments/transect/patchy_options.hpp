// The scenario keys of the `patchy` environment.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/options.hpp"

namespace sortie {

struct PatchyOptions {
  struct Change {
    Ticks at_time{0};
    std::optional<std::vector<double>> arrival;
    std::optional<std::vector<double>> success;

    void declare(Declarations& options);
  };

  std::optional<std::vector<std::string>> classes;
  std::optional<std::vector<double>> arrival;
  std::vector<double> success;
  double persistence = 0;
  std::optional<std::vector<std::vector<double>>> confusion;
  std::vector<Change> change;

  void declare(Declarations& options);
  void check(const Section& table) const;
};

}  // namespace sortie
