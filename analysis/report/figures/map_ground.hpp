// The ground on which routes are drawn: in a report, and in the figure of a plan.
#pragma once

#include "analysis/report/figures/map_frame.hpp"

namespace sortie {

constexpr std::array<Colour, 6> rover_colours{0x1b4f9c, 0xb03a00, 0x00684a,
                                              0x7b2a82, 0x6b5500, 0x444444};

struct MapGround {
  Layer picture;             ///< Of classes, relief and closed ground.
  std::vector<Layer> marks;  ///< Regions, the finish and rocks, which go in front of routes.
};

/// It adds what it shows to the figure's legend and caption.
MapGround picture_ground(const Value& preview, const MapFrame& frame, Figure& figure);

}  // namespace sortie
