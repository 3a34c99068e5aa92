// What a rover did when: over its whole mission, and a day at a time.
#pragma once

#include <array>
#include <string>

#include "analysis/report/figures/figures.hpp"

namespace sortie {

/// A row of a timeline, by its key in a rover's overview.
struct Lane {
  const char* key;
  const char* name;
  Colour colour;
};

/// In the colours that `time_figure` gives them.
constexpr std::array<Lane, 10> activity_lanes{{{"drive", "drive", 0x9db4c6},
                                               {"compute", "decide", 0x2f4858},
                                               {"sample", "sample", 0xc9b27c},
                                               {"raster", "raster scan", 0x6b8f71},
                                               {"ground_wait", "wait for ground", 0x8c6d62},
                                               {"storage_wait", "wait for room", 0xb8a9c9},
                                               {"idle", "wait by choice", 0xd9a5a0},
                                               {"charge_wait", "wait for charge", 0xe08e45},
                                               {"night_wait", "wait for day", 0x5c6490},
                                               {"repair", "repair", 0xa8323e}}};

/// The unit that suits a mission of this length.
struct TimeAxis {
  explicit TimeAxis(const Value& preview);

  std::string label;
  double unit_seconds;
};

void add_timelines(const Findings& findings, const Value& preview, Gallery& gallery);

}  // namespace sortie
