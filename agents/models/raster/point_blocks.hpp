// Spectra regrouped into blocks of eight points, the layout in which models score them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "sim/numerics/batch_math.hpp"
#include "sim/raster/raster.hpp"

namespace sortie {

/// Eight points, by channel.
using PointBlock = std::span<const FloatBatch>;

/// Point i is lane i % 8 of block i / 8. Spare lanes of the last block are zero.
class PointBlocks {
 public:
  explicit PointBlocks(std::size_t channels, std::size_t points = 0)
      : channels_(channels), points_(points), values_(blocks() * channels) {}

  explicit PointBlocks(Spectra spectra) : PointBlocks(spectra.channels, spectra.size()) {
    for (std::size_t point = 0; point < points_; ++point) set(point, spectra[point]);
  }

  std::size_t points() const { return points_; }
  std::size_t blocks() const { return (points_ + floats_per_batch - 1) / floats_per_batch; }

  PointBlock block(std::size_t index) const { return {&values_[index * channels_], channels_}; }
  std::span<FloatBatch> block(std::size_t index) {
    return {&values_[index * channels_], channels_};
  }

  float at(std::size_t point, std::size_t channel) const {
    return block(point / floats_per_batch)[channel][point % floats_per_batch];
  }

  template <class Number = float>
  std::vector<Number> spectrum(std::size_t point) const {
    std::vector<Number> values(channels_);
    for (std::size_t j = 0; j < channels_; ++j) values[j] = at(point, j);
    return values;
  }

  template <class Values>
  void set(std::size_t point, const Values& values) {
    const std::span<FloatBatch> home = block(point / floats_per_batch);
    for (std::size_t j = 0; j < channels_; ++j) {
      home[j][point % floats_per_batch] = static_cast<float>(values[j]);
    }
  }

  template <class Values>
  void push_back(const Values& values) {
    if (points_ % floats_per_batch == 0) values_.resize(values_.size() + channels_);
    set(points_++, values);
  }

  /// The given points, in that order.
  PointBlocks subset(std::span<const std::size_t> points) const {
    PointBlocks chosen(channels_, points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      const std::span<FloatBatch> home = chosen.block(i / floats_per_batch);
      for (std::size_t j = 0; j < channels_; ++j) home[j][i % floats_per_batch] = at(points[i], j);
    }
    return chosen;
  }

 private:
  std::size_t channels_;
  std::size_t points_;
  std::vector<FloatBatch> values_;
};

/// Applies a score for blocks to one point.
template <class Score>
float score_one(std::span<const float> spectrum, std::vector<FloatBatch>& scratch,
                const Score& score) {
  scratch.resize(spectrum.size());
  for (std::size_t j = 0; j < spectrum.size(); ++j) scratch[j] = float_batch(spectrum[j]);
  return score(PointBlock(scratch))[0];
}

/// Up to `count` of the points, from the highest score down. Of equals, the lower number comes
/// first.
template <class Score>
std::vector<std::size_t> top_among(const PointBlocks& all, std::span<const std::size_t> points,
                                   std::size_t count, const Score& score) {
  const PointBlocks spectra = all.subset(points);
  std::vector<std::pair<float, std::size_t>> ranking;
  for (std::size_t first = 0; first < points.size(); first += floats_per_batch) {
    const FloatBatch scores = score(spectra.block(first / floats_per_batch));
    for (std::size_t i = first; i < std::min(first + floats_per_batch, points.size()); ++i) {
      ranking.emplace_back(-scores[i - first], points[i]);
    }
  }
  std::sort(ranking.begin(), ranking.end());
  std::vector<std::size_t> best(std::min(ranking.size(), count));
  for (std::size_t i = 0; i < best.size(); ++i) best[i] = ranking[i].second;
  return best;
}

inline FloatBatch squared_length(PointBlock block) {
  FloatBatch sum = {};
  for (const FloatBatch part : block) sum += part * part;
  return sum;
}

inline PointBlocks unit_vectors(PointBlocks points) {
  for (std::size_t block = 0; block < points.blocks(); ++block) {
    const FloatBatch length = sqrt(squared_length(points.block(block)));
    for (FloatBatch& part : points.block(block)) part = length > 0 ? part / length : part;
  }
  return points;
}

inline FloatBatch squared_distance(PointBlock block, std::span<const float> from) {
  FloatBatch sum = {};
  for (std::size_t j = 0; j < block.size(); ++j) {
    const FloatBatch difference = block[j] - from[j];
    sum += difference * difference;
  }
  return sum;
}

/// Measures points against a centre and a variance for each channel.
class Standardiser {
 public:
  void add_channel(double centre, double variance) {
    channels_.push_back({static_cast<float>(centre), static_cast<float>(1 / sqrt(variance))});
  }

  FloatBatch z_score(PointBlock block, std::size_t channel) const {
    return (block[channel] - channels_[channel].centre) * channels_[channel].scale;
  }

  FloatBatch squared_z(PointBlock block, std::size_t channel) const {
    const FloatBatch z = z_score(block, channel);
    return z * z;
  }

  /// Σ z².
  FloatBatch squared_norm(PointBlock block) const {
    FloatBatch sum = {};
    for (std::size_t j = 0; j < block.size(); ++j) sum += squared_z(block, j);
    return sum;
  }

 private:
  struct Channel {
    float centre;
    float scale;
  };
  std::vector<Channel> channels_;
};

}  // namespace sortie
