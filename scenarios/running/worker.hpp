// Runs missions on SimGrid, in the `sortie-worker` program. SimGrid allows one engine in a process,
// whose clock cannot be reset, so the worker forks for each mission.
//
// Both sides speak in lines of JSON. The first line to the worker is the scenario, with the
// checksums of its files, and each later one a mission. It answers with any number of {"event"},
// then {"rows"} or {"error"}.
#pragma once

#include <functional>
#include <memory>

#include "scenarios/loading/study.hpp"
#include "sim/system/child_process.hpp"

namespace sortie {

/// Our end of one worker. One thread owns it, and must outlive it.
class Worker {
 public:
  explicit Worker(const Study& study);

  /// The worker must outlive the result.
  std::unique_ptr<Simulator> simulator(std::size_t point);

 private:
  ChildProcess process_;
};

/// The worker's end: answers standard input until it closes. `make_engine` is called once.
void serve_missions(const std::function<std::unique_ptr<Engine>()>& make_engine);

}  // namespace sortie
