// Works out which missions a run has to do: its shard's, less those that the store holds.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/store/store.hpp"

namespace sortie {

/// A run of trials at one sweep point, for some policies.
struct Job {
  std::size_t point = 0;
  TrialRange trials;
  std::vector<std::size_t> policies;
  bool keeps_rows = true;
  bool keeps_events = false;  ///< For the report's example mission.

  std::size_t missions() const { return trials.size() * policies.size(); }
};

/// `store` may be null. The policies in `redo` count as not stored.
std::vector<Job> plan_jobs(const Catalog& study, Shard shard, const Store* store,
                           std::span<const std::string> redo);

}  // namespace sortie
