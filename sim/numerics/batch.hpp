// Four doubles that the compiler keeps in vector registers, on any processor. Sums over batches are
// written out in a fixed order, so every machine computes the same bits.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

namespace sortie {

constexpr std::size_t doubles_per_batch = 4;
using DoubleBatch = double __attribute__((vector_size(doubles_per_batch * sizeof(double))));

/// What comparing batches gives.
using DoubleMask = std::int64_t __attribute__((vector_size(sizeof(DoubleBatch))));

/// A few batches in a row.
template <std::size_t Batches>
using Tile = std::array<DoubleBatch, Batches>;

/// The least multiple of the batch size that holds `count` values.
constexpr std::size_t padded(std::size_t count) {
  return (count + doubles_per_batch - 1) / doubles_per_batch * doubles_per_batch;
}

inline DoubleBatch load_batch(const double* values) {
  DoubleBatch batch;
  std::memcpy(&batch, values, sizeof batch);
  return batch;
}

inline void store_batch(double* values, DoubleBatch batch) { std::memcpy(values, &batch, sizeof batch); }

inline double sum_of(DoubleBatch batch) { return (batch[0] + batch[2]) + (batch[1] + batch[3]); }

inline DoubleBatch greater(DoubleBatch a, DoubleBatch b) { return a > b ? a : b; }
inline DoubleBatch magnitude(DoubleBatch a) { return std::bit_cast<DoubleBatch>(std::bit_cast<DoubleMask>(a) & INT64_MAX); }
inline DoubleMask numbers_from(std::size_t first) {
  return DoubleMask{0, 1, 2, 3} + static_cast<std::int64_t>(first);
}

inline double greatest(DoubleBatch batch) {
  batch = greater(batch, __builtin_shufflevector(batch, batch, 2, 3, 0, 1));
  return greater(batch, __builtin_shufflevector(batch, batch, 1, 0, 3, 2))[0];
}

template <std::size_t Batches>
Tile<Batches> load_tile(const double* row) {
  Tile<Batches> tile;
  for (std::size_t p = 0; p < Batches; ++p) tile[p] = load_batch(row + p * doubles_per_batch);
  return tile;
}

template <std::size_t Batches>
void accumulate(Tile<Batches>& sums, double factor, const double* row) {
  for (std::size_t p = 0; p < Batches; ++p) sums[p] += factor * load_batch(row + p * doubles_per_batch);
}

/// The largest of many positive values, to seven digits. Each carries its index in its lowest bits,
/// so that one maximum finds both.
class Largest {
 public:
  /// The values from index `first`, which is below 2^28.
  void offer(DoubleBatch values, std::size_t first) {
    const DoubleMask marked = (std::bit_cast<DoubleMask>(values) & ~index_bits) | numbers_from(first);
    best_ = greater(best_, std::bit_cast<DoubleBatch>(marked));
  }

  bool exceeds(double bound) const {
    return greatest(best_) > bound + std::numeric_limits<double>::min();
  }
  std::size_t index() const { return std::bit_cast<std::int64_t>(greatest(best_)) & index_bits; }

 private:
  static constexpr std::int64_t index_bits = (1 << 28) - 1;
  DoubleBatch best_{};
};

inline double dot(const double* a, const double* b, std::size_t count) {
  DoubleBatch sums{};
  std::size_t i = 0;
  for (; i + doubles_per_batch <= count; i += doubles_per_batch) sums += load_batch(a + i) * load_batch(b + i);
  double sum = sum_of(sums);
  for (; i < count; ++i) sum += a[i] * b[i];
  return sum;
}

/// target += factor × source, over a whole number of batches.
inline void add_multiple(double* target, double factor, const double* source, std::size_t count) {
  for (std::size_t i = 0; i < count; i += doubles_per_batch) {
    store_batch(target + i, load_batch(target + i) + factor * load_batch(source + i));
  }
}

}  // namespace sortie
