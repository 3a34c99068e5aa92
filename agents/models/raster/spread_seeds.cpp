#include "agents/models/raster/spread_seeds.hpp"

#include <algorithm>
#include <numeric>

#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

/// Weights are summed by chunk, so that a draw walks the chunks and then the points of only one.
constexpr std::size_t chunk_blocks = 32;

/// The index at which the running sum of weights passes `remaining`, which loses the weights before
/// it. Rounding never leads to a weight of zero.
template <class Weight>
std::size_t walk(std::size_t first, std::size_t end, double& remaining, const Weight& weight) {
  std::size_t found = first;
  for (std::size_t i = first; i < end; ++i) {
    if (!(weight(i) > 0)) continue;
    found = i;
    if (remaining < weight(i)) break;
    remaining -= weight(i);
  }
  return found;
}

}  // namespace

Seeds spread_seeds(const PointBlocks& points, std::size_t count, RandomStream& random) {
  Seeds seeds{{random.index_below(points.points())}, std::vector<NearestCentre>(points.blocks())};
  for (std::size_t spare = points.points(); spare % floats_per_batch != 0; ++spare) {
    seeds.nearest.back().distance[spare % floats_per_batch] = 0;
  }
  std::vector<double> chunks((points.blocks() + chunk_blocks - 1) / chunk_blocks);
  for (;;) {
    throw_if_interrupted();
    const std::vector<float> latest = points.spectrum(seeds.points.back());
    const std::size_t centre = seeds.points.size() - 1;
    for (std::size_t step = 0; step < chunks.size(); ++step) {
      // To and fro, so that each pass starts with what the processor's cache still holds.
      const std::size_t chunk = centre % 2 == 0 ? step : chunks.size() - 1 - step;
      FloatBatch sum = {};
      const std::size_t end = std::min((chunk + 1) * chunk_blocks, points.blocks());
      for (std::size_t block = chunk * chunk_blocks; block < end; ++block) {
        seeds.nearest[block].offer(squared_distance(points.block(block), latest), centre);
        sum += seeds.nearest[block].distance;
      }
      chunks[chunk] = sum_of(sum);
    }
    const double total = std::accumulate(chunks.begin(), chunks.end(), 0.0);
    if (seeds.points.size() >= count || !(total > 0)) return seeds;

    double remaining = random.uniform() * total;
    const std::size_t first =
        chunk_blocks * floats_per_batch *
        walk(0, chunks.size(), remaining, [&](std::size_t i) { return chunks[i]; });
    const std::size_t end = std::min(first + chunk_blocks * floats_per_batch, points.points());
    seeds.points.push_back(walk(first, end, remaining, [&](std::size_t i) {
      return seeds.nearest[i / floats_per_batch].distance[i % floats_per_batch];
    }));
  }
}

}  // namespace sortie
