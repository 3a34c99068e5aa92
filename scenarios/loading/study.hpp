// A scenario that has been checked at every sweep point, with its data loaded. Nothing that a
// scenario can get wrong is left to be found while it runs.
#pragma once

#include <memory>
#include <vector>

#include "analysis/store/catalog.hpp"
#include "scenarios/loading/scenario.hpp"
#include "scenarios/loading/settings.hpp"
#include "sim/input_files.hpp"
#include "sim/simulation.hpp"

namespace sortie {

struct StudyLoading {
  /// Those of another study of this scenario. A data file that has changed since is refused.
  InputFiles::Checksums inputs = {};
  StandIn stand_in = {};
  bool needs_truth = true;  ///< Without it, no mission can be scored.
};

class Study {
 public:
  /// Throws an InputError that names the file, line and key at fault.
  explicit Study(Scenario scenario, StudyLoading loading = {});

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
