// What an expedition asks for when its readings are to be real ones, and not the map's.
#pragma once

#include <span>

#include "sim/expedition/log.hpp"

namespace sortie {

/// It may suspend the mission.
class RealReadings {
 public:
  virtual ~RealReadings() = default;

  /// The rover has got there. Its way is straight from one corner to the next.
  virtual void drove(std::size_t rover, Position to, bool is_corner) = 0;
  /// Replaces a sample's outcome and its values: one for each layer, or a rock's chance of being
  /// right and its kind. The policy hears nothing of a NaN.
  virtual void measured(std::size_t rover, Position at, Product& sample,
                        std::span<double> values) = 0;
};

}  // namespace sortie
