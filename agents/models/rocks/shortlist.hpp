// The rocks that a planner is weighing, and what lies between them. Its tables have a lane for each
// place where the rover may be standing: at one of the rocks, or last, where it is now.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "agents/models/rocks/rock_ways.hpp"
#include "sim/numerics/batch.hpp"

namespace sortie {

constexpr std::size_t most_shortlisted = 63;

/// A number for each lane.
struct Lanes {
  std::array<FloatBatch, (most_shortlisted + 1) / floats_per_batch> batches;

  float operator[](std::size_t lane) const {
    return batches[lane / floats_per_batch][lane % floats_per_batch];
  }
};

/// The tables for one place where the rover may be now. Rocks are counted within the shortlist.
struct Vantage {
  /// From a batch of lanes.
  struct Way {
    FloatBatch seconds;
    FloatBatch keep;  ///< The share of later value that outlasts the drive.
  };

  Position position;
  std::vector<Way> to_rocks;      ///< By rock and batch.
  std::vector<FloatBatch> leads;  ///< Of a look: by rock, looker and batch.
  std::vector<Way> to_finish;     ///< By batch.
};

class Shortlist {
 public:
  /// `pace` is the time that passes for each second of driving.
  Shortlist(const RoverBriefing& briefing, std::shared_ptr<RockWays> ways,
            std::vector<std::uint32_t> listed, double pace);

  std::size_t size() const { return rocks.size(); }
  /// The lane of the rover's own place.
  std::size_t here() const { return rocks.size(); }
  /// It lasts until another is asked for, unless they are few enough to keep.
  const Vantage& from(Position at);

  float seconds(const Vantage& at, std::size_t lane, std::size_t rock) const {
    return at.to_rocks[rock * batches + lane / floats_per_batch].seconds[lane % floats_per_batch];
  }
  float keep(const Vantage& at, std::size_t lane, std::size_t rock) const {
    return at.to_rocks[rock * batches + lane / floats_per_batch].keep[lane % floats_per_batch];
  }
  float lead(const Vantage& at, std::size_t lane, std::size_t rock, std::size_t looker) const {
    return at.leads[(rock * lookers.size() + looker) * batches + lane / floats_per_batch]
                   [lane % floats_per_batch];
  }

  std::vector<std::uint32_t> rocks;
  std::vector<std::size_t> lookers;  ///< The instruments that look at rocks.
  std::vector<float> close_leads;    ///< By rock and looker, from beside it.
  std::size_t batches;
  /// Few rocks, on a small grid where value fades: then each single step is worth a thought.
  bool is_small;

 private:
  void fill_lane(Vantage& tables, std::size_t lane, Position at) const;

  RoverBriefing briefing_;
  std::shared_ptr<RockWays> ways_;
  double pace_;
  Vantage between_rocks_;
  std::map<std::pair<double, double>, Vantage> vantages_;
};

}  // namespace sortie
