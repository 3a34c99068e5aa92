// The pilot for a rover policy that runs on Earth. It runs the policy ahead for the length of a
// plan, on the readings that have arrived and on a prediction of the rover. The rover carries that
// plan out, and asks for the next.
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <variant>

#include "sim/expedition/policy_pilot.hpp"

namespace sortie {

class GroundPilot : private PolicyPilot {
 public:
  using PolicyPilot::PolicyPilot;
  using Command = std::variant<Drive, Measure, Wait, Stop, AskGround>;

  bool is_deciding() const { return has_asked_; }
  Command act();
  void learn(const SentSample& sample, bool is_new);

 private:
  void note_samples();
  void make_plan();
  /// Each adds to the plan as much of the action as fits, and moves the view on. It returns whether
  /// the plan goes on.
  bool add(const Drive& drive, RoverView& view);
  bool add(const Measure& measure, RoverView& view);
  bool add(const Wait& wait, RoverView& view);
  bool add(const Stop& stop, RoverView& view);
  /// Where a drive has got to after that much of its time.
  Position part_of(const Drive& drive, Position from, Ticks driven, Ticks whole) const;

  bool has_asked_ = false;
  std::deque<Action> plan_;
  std::optional<Action> carried_;  ///< What did not fit into the last plan, and opens the next.

  std::size_t products_seen_ = 0;
  std::set<std::uint32_t> unheard_;  ///< The rover's samples that are yet to arrive.
  std::vector<RoverView::Pending> pending_;
  std::vector<std::int64_t> uses_left_;
};

}  // namespace sortie
