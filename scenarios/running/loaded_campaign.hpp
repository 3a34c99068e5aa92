// A scenario's policy, loaded for a real campaign.
#pragma once

#include <filesystem>

#include "scenarios/loading/study.hpp"

namespace sortie {

class LoadedCampaign {
 public:
  /// The trial decides the policy's random draws, and any ground that is not a file's.
  LoadedCampaign(const Scenario& scenario, const std::string& policy, std::uint32_t trial);

  const Catalog& catalog() const { return study_.catalog(); }
  Campaign* operator->() const { return campaign_.get(); }

  /// Tells it each row of a table. Of an export, it takes only this policy's and trial's. Returns a
  /// note on what was left out, if anything was.
  std::string tell_file(const std::filesystem::path& path);

 private:
  bool is_of_this_mission(const Value& row) const;

  Study study_;
  std::uint32_t trial_;
  std::unique_ptr<Campaign> campaign_;
};

}  // namespace sortie
