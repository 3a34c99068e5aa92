// A few points spread over many, by k-means++ seeding (Arthur and Vassilvitskii, "k-means++: the
// advantages of careful seeding").
#pragma once

#include <cstddef>
#include <vector>

#include "agents/models/raster/point_blocks.hpp"
#include "sim/random.hpp"

namespace sortie {

/// Each point's nearest centre so far, and its squared distance.
struct NearestCentre {
  FloatBatch distance = float_batch(float_infinity);
  IntegerBatch centre = {};

  void offer(FloatBatch other_distance, std::size_t other_centre) {
    centre = other_distance < distance ? static_cast<std::int32_t>(other_centre) + IntegerBatch{}
                                       : centre;
    distance = smaller(other_distance, distance);
  }
};

struct Seeds {
  std::vector<std::size_t> points;
  std::vector<NearestCentre> nearest;  ///< By block. A centre is an index into `points`.
};

/// Draws `count` seeds, each in proportion to its squared distance from the earlier ones; fewer if
/// the distinct points run out. Requires a point.
Seeds spread_seeds(const PointBlocks& points, std::size_t count, RandomStream& random);

}  // namespace sortie
