#include "sim/numerics/rays.hpp"

#include <cmath>

namespace sortie {

Rays::Rays(Spectra samples) : channels_(samples.channels) {
  by_ray_.reserve(samples.size() * padded(channels_));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Spectrum sample = samples[i];
    const double length = std::sqrt(dot(sample.data(), sample.data(), channels_));
    if (length == 0) continue;
    origins_.push_back({i, length});
    for (const double value : sample) by_ray_.push_back(value / length);
    by_ray_.resize(++size_ * padded(channels_));
  }
  if (size_ == 0) return;
  const std::size_t batches = padded(size_) / doubles_per_batch;
  const std::size_t tiles = (batches + largest_tile - 1) / largest_tile;
  tile_batches_ = (batches + tiles - 1) / tiles;
  width_ = tiles * tile_batches_ * doubles_per_batch;
  by_channel_.resize(channels_ * width_);
  for (std::size_t ray = 0; ray < size_; ++ray) {
    for (std::size_t c = 0; c < channels_; ++c) {
      by_channel_[c * width_ + ray] = (*this)[ray][c];
    }
  }
}

}  // namespace sortie
