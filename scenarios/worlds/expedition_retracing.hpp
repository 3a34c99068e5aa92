// Takes a fresh policy through the part of a real expedition that has already happened.
#pragma once

#include <deque>

#include "scenarios/worlds/expedition_measurements.hpp"
#include "sim/expedition/expedition.hpp"

namespace sortie {

/// What one rover has yet to do again.
struct Past {
  std::deque<RealMeasurement> ahead;  ///< In order.
  /// Whether its policy is known to choose otherwise than the rover did.
  bool has_strayed = false;
  std::uint32_t site = 0;  ///< Where it is now.
};

/// While its rover's past lasts, a route follower samples just where the rover did. A rover policy
/// is left alone unless the rover `has_strayed`. Then each stop that it chooses is moved to a real
/// one close by. If there is none, the rover first makes all its remaining measurements, which the
/// policy learns as another rover's. The pasts must outlive the result, which serves one mission.
FleetPolicy retracing(const FleetPolicy& policy, std::span<const Past> pasts);

}  // namespace sortie
