// A rover's share of the map, cut into parts of a few hundred stops that it plans one after
// another. So the time to plan grows in step with the stops.
#pragma once

#include <memory>
#include <vector>

#include "agents/models/rover/trip.hpp"

namespace sortie {

class Territory {
 public:
  struct Aims {
    /// Where there are too many stops for one part.
    double stops_in_a_part = 400;
    /// To be done while data can still reach Earth.
    bool minds_relay = false;
  };

  /// It plans for the time and uses that the view has left. `owner` is the policy's options. The
  /// briefing and instruments must outlive it. Scattered sites can share a node, so there the
  /// sites that have been `read` give way to the others.
  Territory(const RoverBriefing& briefing, const InstrumentSet& instruments, const void* owner,
            const RoverView& view, Aims aims, std::span<const std::uint32_t> read = {});

  /// Moves on to the first part, or the next. False if there is none.
  bool advance(const RoverView& view);

  const PlanningGrid& grid() const { return *grid_; }
  /// How many stops would cover this part evenly.
  double even_stops() const { return stops_ / parts_.size(); }
  /// What is left for this part. The rover must be where it entered, or at one of the part's stops.
  Trip trip(const RoverView& view) const;
  /// Of evenly spread stops, up to a time.
  Forecast::Pace pace(const RoverView& view, Ticks until) const {
    return instruments_.pace(view, leg_, until);
  }

  /// What `make` returns, which must follow from the ground and the trip alone. It is called once
  /// for all missions in which those are the same.
  template <class T, class Make>
  std::shared_ptr<T> recall(const Make& make) const {
    return briefing_.memo.recall<T>(owner_, number_, inputs_, make);
  }

 private:
  double count_stops(const Share& share, const RoverView& view, Forecast::Pace pace) const;
  void cut_into_parts(const Share& share, double count, const RoverView& view);

  const RoverBriefing& briefing_;
  const InstrumentSet& instruments_;
  const void* owner_;
  Ticks end_;
  double most_stops_;
  bool is_held_back_ = false;  ///< By the relay.
  double stops_ = 0;
  double leg_ = 0;  ///< The seconds between them.
  std::vector<std::uint32_t> left_out_;
  std::vector<Share> parts_;
  std::size_t parts_entered_ = 0;

  std::shared_ptr<const PlanningGrid> grid_;
  Ticks part_end_{0};
  double stops_kept_ = 0;  ///< Of those left, for later parts.
  std::size_t number_ = 0;
  std::vector<double> inputs_;
};

}  // namespace sortie
