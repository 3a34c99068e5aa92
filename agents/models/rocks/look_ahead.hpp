// Finds the best next action by trying each, over all that it could reveal, and valuing what
// follows by tours. On a small grid it tries two actions in a row, single steps among them, and
// several tours.
#pragma once

#include <unordered_map>
#include <vector>

#include "agents/models/rocks/tour_value.hpp"

namespace sortie {

struct RockMove {
  enum Kind { leave, collect, look, drive };

  Kind kind;
  std::size_t rock = 0;        ///< In the shortlist.
  std::size_t look_index = 0;  ///< In the terms.
  const Vantage* to = nullptr;
  float seconds = 0;  ///< Of a drive.
  float value = 0;
};

class RockLookAhead {
 public:
  /// All must outlive it.
  RockLookAhead(const RoverBriefing& briefing, Shortlist& list, Outlook outlook,
                const RockTour& tour, double drive_pace);

  RockLookAhead(const RockLookAhead&) = delete;
  RockLookAhead& operator=(const RockLookAhead&) = delete;

  /// Those that are open to the rover, best first.
  std::vector<RockMove> ranked_moves();
  /// Of simply following the tour.
  float tour_value() { return values_.front().with_front(); }

 private:
  std::vector<RockMove> moves();
  void add_steps(std::vector<RockMove>& moves);
  /// `rest` values the outlook as the move has left it.
  template <class Rest>
  float try_move(const RockMove& move, const Rest& rest);
  template <class Rest>
  float try_look(const RockMove& move, std::span<const float> before, const Rest& rest);
  std::vector<RockMove> rank(int depth);
  float value(int depth);
  float best_tour_value();

  const RoverBriefing& briefing_;
  Shortlist& list_;
  Outlook outlook_;
  double drive_pace_;
  std::vector<RockTour> tours_;
  std::vector<TourValue> values_;  ///< Of each tour, before any move.
  std::uint64_t changed_ = 0;      ///< A bit for each rock, since then.
  std::unordered_map<std::uint64_t, float> known_values_;
};

}  // namespace sortie
