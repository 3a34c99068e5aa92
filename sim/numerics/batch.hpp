// SIMD batches: eight floats or four doubles that the compiler keeps in one vector register, on any
// processor. Sums over batches are written out in a fixed order, so every machine computes the same
// bits.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

namespace sortie {

/// Of numbers, or of batches, place by place.
template <class Batch>
Batch larger(Batch a, Batch b) {
  return a > b ? a : b;
}
template <class Batch>
Batch smaller(Batch a, Batch b) {
  return a < b ? a : b;
}

constexpr std::size_t floats_per_batch = 8;
constexpr float float_infinity = std::numeric_limits<float>::infinity();

using FloatBatch = float __attribute__((vector_size(4 * floats_per_batch)));
/// Also the result of a comparison: all ones where it holds.
using IntegerBatch = std::int32_t __attribute__((vector_size(4 * floats_per_batch)));

inline FloatBatch float_batch(float value) { return value - FloatBatch{}; }

inline bool any(IntegerBatch holds) {
  using Words = std::uint64_t __attribute__((vector_size(4 * floats_per_batch)));
  const auto words = std::bit_cast<Words>(holds);
  return (words[0] | words[1] | words[2] | words[3]) != 0;
}

inline float sum_of(FloatBatch x) {
  return ((x[0] + x[4]) + (x[1] + x[5])) + ((x[2] + x[6]) + (x[3] + x[7]));
}

inline float greatest(FloatBatch x) {
  float most = x[0];
  for (std::size_t lane = 1; lane < floats_per_batch; ++lane)
    most = x[lane] > most ? x[lane] : most;
  return most;
}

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

inline void store_batch(double* values, DoubleBatch batch) {
  std::memcpy(values, &batch, sizeof batch);
}

/// a × b + c, rounded once.
inline DoubleBatch fused(DoubleBatch a, DoubleBatch b, DoubleBatch c) {
#if defined(__FMA__) && !defined(__clang__)
  return __builtin_ia32_vfmaddpd256(a, b, c);
#else
  for (std::size_t lane = 0; lane < doubles_per_batch; ++lane)
    c[lane] = __builtin_fma(a[lane], b[lane], c[lane]);
  return c;
#endif
}

inline DoubleBatch double_batch(double value) { return value - DoubleBatch{}; }

inline double sum_of(DoubleBatch batch) { return (batch[0] + batch[2]) + (batch[1] + batch[3]); }

inline DoubleBatch magnitude(DoubleBatch a) {
  return std::bit_cast<DoubleBatch>(std::bit_cast<DoubleMask>(a) & INT64_MAX);
}
inline DoubleMask numbers_from(std::size_t first) {
  return DoubleMask{0, 1, 2, 3} + static_cast<std::int64_t>(first);
}

inline double greatest(DoubleBatch batch) {
  batch = larger(batch, __builtin_shufflevector(batch, batch, 2, 3, 0, 1));
  return larger(batch, __builtin_shufflevector(batch, batch, 1, 0, 3, 2))[0];
}

template <std::size_t Batches>
Tile<Batches> load_tile(const double* row) {
  Tile<Batches> tile;
  for (std::size_t p = 0; p < Batches; ++p) tile[p] = load_batch(row + p * doubles_per_batch);
  return tile;
}

template <std::size_t Batches>
void accumulate(Tile<Batches>& sums, double factor, const double* row) {
  for (std::size_t p = 0; p < Batches; ++p)
    sums[p] += factor * load_batch(row + p * doubles_per_batch);
}

inline Tile<4> transposed(const Tile<4>& rows) {
  Tile<4> pairs;
  for (const std::size_t k : {0, 2}) {
    pairs[k] = __builtin_shufflevector(rows[k], rows[k + 1], 0, 4, 2, 6);
    pairs[k + 1] = __builtin_shufflevector(rows[k], rows[k + 1], 1, 5, 3, 7);
  }
  return {__builtin_shufflevector(pairs[0], pairs[2], 0, 1, 4, 5),
          __builtin_shufflevector(pairs[1], pairs[3], 0, 1, 4, 5),
          __builtin_shufflevector(pairs[0], pairs[2], 2, 3, 6, 7),
          __builtin_shufflevector(pairs[1], pairs[3], 2, 3, 6, 7)};
}

/// The largest of many positive values, to seven digits. Each carries its index in its lowest bits,
/// so that one maximum finds both.
class Largest {
 public:
  /// The values from index `first`, which is below 2^28.
  void offer(DoubleBatch values, std::size_t first) {
    best_ = larger(best_, marked(values, numbers_from(first)));
  }

  static DoubleBatch marked(DoubleBatch values, DoubleMask indices) {
    return std::bit_cast<DoubleBatch>((std::bit_cast<DoubleMask>(values) & ~index_bits) | indices);
  }
  static std::uint32_t index_of(double marked) {
    return std::bit_cast<std::int64_t>(marked) & index_bits;
  }

  bool exceeds(double bound) const {
    return greatest(best_) > bound + std::numeric_limits<double>::min();
  }
  std::size_t index() const { return index_of(greatest(best_)); }

 private:
  static constexpr std::int64_t index_bits = (1 << 28) - 1;
  DoubleBatch best_{};
};

inline double dot(const double* a, const double* b, std::size_t count) {
  DoubleBatch sums{};
  std::size_t i = 0;
  for (; i + doubles_per_batch <= count; i += doubles_per_batch)
    sums += load_batch(a + i) * load_batch(b + i);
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
