// Runs one mission again, event by event.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "scenarios/loading/study.hpp"

namespace sortie {

struct ReplayRequest {
  std::string policy;
  std::uint32_t trial = 0;
  /// KEY=VALUE. They pin swept keys and the case; an axis that is not pinned takes its first value.
  std::vector<std::string> settings = {};
};

class Replay {
 public:
  /// `source` is a scenario file or a results folder. For a folder, refuses anything that would
  /// make the mission differ from the stored one: other settings, data or code.
  Replay(const std::filesystem::path& source, const ReplayRequest& request);

  /// Of a study cut down to the one sweep point and policy.
  const Catalog& catalog() const { return study_.catalog(); }

  /// It may be empty.
  std::string legend() const { return study_.at(0).trace_legend(); }

  /// Sends each event to `sink`, and last an "end" event that holds the metrics.
  void run(const std::function<void(Value)>& sink) const;

 private:
  Study study_;
  std::uint32_t trial_;
};

}  // namespace sortie
