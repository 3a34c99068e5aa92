// The edges of a cone: its samples scaled to unit length, in the two layouts that solvers read.
#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

#include "sim/numerics/batch.hpp"
#include "sim/raster/raster.hpp"

namespace sortie {

class Rays {
 public:
  /// Leaves out samples that are zero.
  explicit Rays(Spectra samples);

  std::size_t size() const { return size_; }
  std::size_t channels() const { return channels_; }

  /// The number of rays, padded to whole tiles.
  std::size_t width() const { return width_; }

  /// The sample that a ray was made from, and that sample's length.
  struct Origin {
    std::size_t sample;
    double length;
  };
  Origin origin(std::size_t ray) const { return origins_[ray]; }

  /// One ray, padded with zeros to whole batches.
  const double* operator[](std::size_t ray) const { return &by_ray_[ray * padded(channels_)]; }
  /// One channel of every ray, padded with zeros to `width`.
  const double* channel(std::size_t c) const { return &by_channel_[c * width_]; }

  /// Calls `work` with the number of batches in a tile, as a constant. A tile stays in registers.
  template <std::size_t Batches = 1, class Work>
  void with_tile(const Work& work) const {
    if constexpr (Batches < largest_tile) {
      if (Batches < tile_batches_) return with_tile<Batches + 1>(work);
    }
    work(std::integral_constant<std::size_t, Batches>());
  }

  /// ray · vector, for the tile of rays from `first`.
  template <std::size_t Batches>
  Tile<Batches> products(std::size_t first, const double* vector) const {
    Tile<Batches> sums{};
    for (std::size_t c = 0; c < channels_; ++c) accumulate(sums, vector[c], channel(c) + first);
    return sums;
  }

 private:
  static constexpr std::size_t largest_tile = 6;

  std::size_t size_ = 0;
  std::size_t channels_;
  std::size_t tile_batches_ = 0;
  std::size_t width_ = 0;
  std::vector<Origin> origins_;
  std::vector<double> by_ray_;
  std::vector<double> by_channel_;
};

}  // namespace sortie
