// Driving times to the rocks. On a grid each takes a search of the map, so they are kept.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "sim/expedition/policy.hpp"

namespace sortie {

class RockWays {
 public:
  /// The one for this trial's rocks, which all rovers and policies share.
  static std::shared_ptr<RockWays> of(const RoverBriefing& briefing);
  explicit RockWays(const KnownMap& map);

  /// Where a rover stands to work on it.
  Position stand(std::uint32_t rock) const { return stands_[rock]; }
  Ticks time(Position from, std::uint32_t rock);

 private:
  const KnownMap& map_;
  std::vector<Position> stands_;
  std::unordered_map<std::uint32_t, std::vector<Ticks>> from_site_;
};

}  // namespace sortie
