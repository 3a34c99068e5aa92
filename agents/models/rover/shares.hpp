// How a fleet divides the ground. Every rover works this out alike, so they need not talk.
#pragma once

#include <vector>

#include "agents/models/rover/stops.hpp"

namespace sortie {

/// A rectangle of the map, in metres.
struct Share {
  Rectangle bounds;
  std::vector<Position>
      sample;            ///< Evenly of the sites in it that the rover can reach and measure.
  double sites = 0;      ///< How many those stand for.
  double ground = 0;     ///< The square metres that they cover.
  double pace = 0;       ///< The median of their seconds a metre.
  bool is_part = false;  ///< Of a rover's share.

  /// The lower and the upper part along that axis, with `lower` of the sites in the first.
  std::pair<Share, Share> cut(Coordinate along, double lower) const;
};

/// Those that the briefing's rover can reach, itself included.
std::vector<std::size_t> rovers_in_reach(const RoverBriefing& briefing);

/// The part that falls to the briefing's rover, which is one of `rovers`.
Share divide_among(Share share, std::vector<std::size_t> rovers, const RoverBriefing& briefing);

/// The rovers that can reach each other each get as many sites, and those on the side of their
/// start.
std::shared_ptr<const Share> own_share(const RoverBriefing& briefing,
                                       const InstrumentSet& instruments);

}  // namespace sortie
