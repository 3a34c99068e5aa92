// A scenario that has been checked at every sweep point, with its data loaded. Nothing that a
// scenario can get wrong is left to be found while it runs.
#pragma once

#include <memory>
#include <vector>

#include "analysis/store/catalog.hpp"
#include "scenarios/loading/scenario.hpp"
#include "sim/input_files.hpp"
#include "sim/simulation.hpp"

namespace sortie {

class Study {
 public:
  /// Throws an InputError that names the file, line and key at fault. With the `inputs` of another
  /// study of this scenario, it also refuses a data file that has changed since.
  explicit Study(Scenario scenario, InputFiles::Checksums inputs = {});

  const Scenario& scenario() const { return scenario_; }
  const Catalog& catalog() const { return catalog_; }
  const Simulation& at(std::size_t point) const { return *simulations_[point]; }

 private:
  void gather_traits();
  void check_question();

  Scenario scenario_;
  Catalog catalog_;
  std::vector<std::unique_ptr<Simulation>> simulations_;
};

}  // namespace sortie
