// One sweep point, checked and ready to run. Each kind of world implements this, and the runner,
// the store and the commands know no more of it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sim/kernel/clock.hpp"
#include "sim/environment.hpp"
#include "sim/results.hpp"
#include "sim/kernel/trace.hpp"
#include "sim/config/value.hpp"

namespace sortie {

/// Which mission of a sweep point to run, and how.
struct Mission {
  std::size_t policy = 0;
  std::uint32_t trial = 0;
  Engine* engine = nullptr;  ///< Null for the solo clock.
  Trace* trace = nullptr;    ///< Null when nobody is watching.
};

/// Runs missions on one thread. All the policies of a trial are asked for in a row, so it can keep
/// that trial's world; results must never depend on what ran before.
class Simulator {
 public:
  virtual ~Simulator() = default;

  /// Appends the mission's rows. `rows` has one entry per table.
  virtual void run(const Mission& mission, MissionRows& rows) = 0;
};

class Simulation {
 public:
  struct Traits {
    bool needs_simgrid = false;
    /// Every trial meets the same raster or survey.
    bool is_fixed_world = false;
    /// What a verdict rests on unless the scenario says.
    std::vector<std::string> verdict_metrics;
    /// Where sweep points differ in that, the choice of a point that insists is taken.
    bool insists_on_metrics = false;
    /// Every trial meets the same sites in the same order.
    bool is_one_mission = false;
    /// The metrics that cannot say which is better here, each with a sentence on why.
    std::map<std::string, std::string> unranked_metrics = {};
    std::vector<const Environment*> environments = {};
  };

  virtual ~Simulation() = default;

  virtual Traits traits() const = 0;

  /// The same at every sweep point.
  virtual std::vector<TableLayout> tables() const = 0;

  /// For `sortie check`, a line each.
  virtual std::vector<std::string> describe() const = 0;

  /// A bounded picture of trial 0's world and costs, which the store keeps for the report.
  virtual Value preview() const = 0;

  /// The simulation must outlive the result.
  virtual std::unique_ptr<Simulator> simulator() const = 0;
};

}  // namespace sortie
