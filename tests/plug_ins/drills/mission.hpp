// A small world for a plug-in: drills look for ice, and share one link to send home their cores.
// This header has what its policies, environments and metrics see.
#pragma once

#include "sim/environment.hpp"
#include "sim/kernel/engine.hpp"
#include "sim/kernel/trace.hpp"
#include "sim/policy.hpp"
#include "sim/random.hpp"
#include "sim/study_options.hpp"

namespace drills {

using namespace sortie;

constexpr const char* world = "drills";

struct Site {
  double frost;  ///< What a drill sees.
  double ice;    ///< What a core would hold.
};

struct Ground : Environment {
  static constexpr const char* family = world;

  virtual Site draw(RandomStream& random) const = 0;
};

/// Its cue is a site's frost, and its reading a core's ice.
struct DrillPolicy : StreamPolicy<double, double> {
  static constexpr const char* family = "drill";
  using Interface = DrillPolicy;
  struct Briefing {};
  template <class P>
  using Maker = MakerOf<P>;
};

struct Plan : MissionOptions {
  std::uint32_t drills = 3;
  Ticks search_cost = to_ticks(1);
  Ticks sample_cost = to_ticks(2);
  std::int64_t core_bytes = 100;
  double bandwidth = 40;

  void declare(Declarations& options) {
    MissionOptions::declare(options);
    options.add("drills", drills, "How many work at once.").between(1, 100);
    options.add("search_cost", search_cost, "The time to reach the next site.").above(0);
    options.add("sample_cost", sample_cost, "The time to take a core.");
    options.add("core_bytes", core_bytes, "A core's data. A drill has room for one.").at_least(1);
    options.add("bandwidth", bandwidth, "Of the link, in bytes per second.").above(0);
  }

  void check(const Section& table) const {
    if (!time_budget) table.fail("give time_budget");
  }
};

/// The cores that reached Earth, in order.
struct Record {
  static constexpr const char* family = world;

  struct Core {
    Ticks sent;
    double ice;
  };
  std::vector<Core> cores;
};

Record run_mission(const Plan& plan, const Ground& ground, const PolicyMaker<DrillPolicy>& policies,
                   Trial trial, Engine& engine, Trace* trace);

}  // namespace drills
