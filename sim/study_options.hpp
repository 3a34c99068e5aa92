// The scenario keys that mean the same in every world. A world's own [mission] and [analysis]
// options derive from the structs here.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "sim/options.hpp"

namespace sortie {

/// The keys before the first table.
struct StudyOptions {
  std::optional<std::string> title;
  std::uint64_t seed = 1;
  std::uint32_t trials = 50;

  void declare(Declarations& options) {
    options.add("title", title, "Heads the report.");
    options.add("seed", seed, "Together with a trial's number, decides all its random draws.");
    options.add("trials", trials, "Missions for each policy at each sweep point.").between(1, 1e9);
  }
};

struct MissionOptions {
  std::optional<Ticks> time_budget;
  std::optional<std::int64_t> sample_budget;
  std::string engine = "auto";

  void declare(Declarations& options) {
    options.add("time_budget", time_budget, "How long a mission may last.");
    options.add("sample_budget", sample_budget, "How many samples it may take.").at_least(0);
    options
        .add("engine", engine, "\"simgrid\" runs it on SimGrid, as a slower check of the results.")
        .one_of({"auto", "simgrid"});
  }

  bool forces_simgrid() const { return engine == "simgrid"; }
};

struct AnalysisOptions {
  std::optional<std::string> by;
  Value baseline;
  std::optional<std::string> metric;

  void declare(Declarations& options) {
    options.add("by", by,
                "What the verdict compares: policy, case or a swept key. Else the policies; with "
                "only one, the one thing that varies.");
    options.add("baseline", baseline,
                "The policy, or the value of `by`, that others are compared with; else the first.");
    options.add("metric", metric, "What the verdict rests on; else two that suit the world.");
  }
};

}  // namespace sortie
