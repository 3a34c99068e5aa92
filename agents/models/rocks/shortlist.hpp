// The rocks that a planner is weighing, and the ways to them from each place where it may stand.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "agents/models/rocks/rock_ways.hpp"

namespace sortie {

/// A set of them fits into 64 bits.
constexpr std::size_t most_shortlisted = 64;

/// What lies ahead from one place. Rocks are counted within the shortlist.
struct Vantage {
  struct Way {
    float seconds;
    float keep;  ///< The share of later value that outlasts the drive.
  };

  Position position;
  std::vector<Way> to_rocks = {};
  std::vector<float> leads = {};  ///< Of a look: by rock, and then by looker.
  Way to_finish = {};
};

class Shortlist {
 public:
  /// `pace` is the time that passes for each second of driving.
  Shortlist(const RoverBriefing& briefing, std::shared_ptr<RockWays> ways,
            std::vector<std::uint32_t> listed, double pace);

  /// It lasts until another is asked for, unless the problem is small.
  const Vantage& from(Position at);

  float lead(const Vantage& at, std::size_t rock, std::size_t looker) const {
    return at.leads[rock * lookers.size() + looker];
  }

  std::vector<std::uint32_t> rocks;
  std::vector<std::size_t> lookers;  ///< The instruments that look at rocks.
  std::vector<Vantage> at_rocks;
  /// Few rocks, on a small grid where value fades: then each single step is worth a thought.
  bool is_small;

 private:
  Vantage survey(Position at) const;

  RoverBriefing briefing_;
  std::shared_ptr<RockWays> ways_;
  double pace_;
  std::map<std::pair<double, double>, Vantage> vantages_;
};

}  // namespace sortie
