// Runs the missions of a study that a folder lacks, on all cores, and stores them as they finish.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "scenarios/loading/study.hpp"

namespace sortie {

struct Progress {
  std::size_t done = 0;
  std::size_t total = 0;  ///< The missions that this run has to do.
};

struct RunOptions {
  std::filesystem::path out;
  unsigned threads = 0;                ///< 0 for every core that the process may use.
  std::string shard = {};              ///< "I/N", "auto", or empty for the whole study.
  std::vector<std::string> redo = {};  ///< Policies whose stored results are replaced.
  /// Called on the calling thread about ten times a second. It may throw to stop the run.
  std::function<void(const Progress&)> watch = {};
  /// Also runs what the folder lacks of the policies, cases, values and trials that earlier runs
  /// asked for.
  bool fills_gaps = false;
};

struct RunSummary {
  std::filesystem::path folder;  ///< `out`, or the shard's folder inside it.
  std::size_t missions_run = 0;
};

/// Refuses, having changed nothing, a folder that holds a different study. Whatever stops the run,
/// the missions that had finished are stored before the exception leaves.
RunSummary run_study(const Study& study, const RunOptions& options);

}  // namespace sortie
