// One sweep point, checked and ready to run. Each kind of world implements this, and the runner,
// the store and the commands know no more of it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sim/campaign.hpp"
#include "sim/config/value.hpp"
#include "sim/environment.hpp"
#include "sim/kernel/engine.hpp"
#include "sim/kernel/trace.hpp"
#include "sim/results.hpp"

namespace sortie {

/// Appends a mission's row of metrics as it stands, while the mission waits for a decision.
using ScoreSoFar = std::function<void(std::vector<double>& row)>;

/// Which mission of a sweep point to run, and how.
struct Mission {
  std::size_t policy;
  std::uint32_t trial;
  Engine& engine;          ///< To be run at most once.
  Trace* trace = nullptr;  ///< Null when nobody is watching.
  /// If it is given, a world that can score a mission under way sets it before the first decision.
  ScoreSoFar* score_so_far = nullptr;
};

class Simulation;

/// Runs missions on one thread. All the policies of a trial are asked for in a row, so it can keep
/// that trial's world; results must never depend on what ran before.
class Simulator {
 public:
  virtual ~Simulator() = default;

  /// Appends the mission's rows. `rows` has one entry per table.
  virtual void run(const Mission& mission, MissionRows& rows) = 0;
  /// Goes on to another sweep point of the study, if it has made something that serves there too.
  /// Otherwise it returns false, and is replaced.
  virtual bool move_to(const Simulation& /*point*/) { return false; }
  /// A hint that its suspended mission is about to go on, after many others have had their turn.
  virtual void prefetch() const {}
};

class Simulation {
 public:
  struct Traits {
    bool needs_simgrid = false;
    /// Every trial meets the same ground.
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
    /// Lines that stand beside every verdict, after those of the environments.
    std::vector<std::string> notes = {};
  };

  virtual ~Simulation() = default;

  virtual Traits traits() const = 0;

  /// The same at every sweep point.
  virtual std::vector<TableLayout> tables() const = 0;

  /// For `sortie check`, a line each.
  virtual std::vector<std::string> describe() const = 0;

  /// A line that helps to read a trace, if one is needed.
  virtual std::string trace_legend() const { return {}; }

  /// A bounded picture of trial 0's world and costs, which the store keeps for the report.
  virtual Value preview() const { return Value::Table{}; }

  /// The simulation must outlive the result.
  virtual std::unique_ptr<Simulator> simulator() const = 0;
  /// The first policy at work on real readings, with that trial's random draws; null if the world
  /// has no such thing. The simulation must outlive the result.
  virtual std::unique_ptr<Campaign> campaign(std::uint32_t /*trial*/) const { return nullptr; }
};

}  // namespace sortie
