// Roots, exponentials and logarithms of batches, in plain IEEE arithmetic.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>

#include "sim/numerics/batch.hpp"

namespace sortie {

// The overloads below join these instead of hiding them.
using std::exp;
using std::log;
using std::sqrt;

inline FloatBatch sqrt(FloatBatch x) {
  for (std::size_t lane = 0; lane < floats_per_batch; ++lane) x[lane] = sqrt(x[lane]);
  return x;
}

inline DoubleBatch sqrt(DoubleBatch x) {
  for (std::size_t lane = 0; lane < doubles_per_batch; ++lane) x[lane] = sqrt(x[lane]);
  return x;
}

/// Σ weights[i] · values[i], over the weights.
inline FloatBatch weighted_sum(std::span<const float> weights, std::span<const FloatBatch> values) {
  FloatBatch sums[4] = {};
  std::size_t i = 0;
  for (; i + 4 <= weights.size(); i += 4) {
    for (std::size_t k = 0; k < 4; ++k) sums[k] += weights[i + k] * values[i + k];
  }
  for (; i < weights.size(); ++i) sums[0] += weights[i] * values[i];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/// For x ≤ 0. It levels off at e^−60, which keeps later products clear of slow subnormals.
inline FloatBatch exp(FloatBatch x) {
  constexpr float rounder = 0x1.8p23F;  // Adding it leaves the nearest integer in the low bits.
  const FloatBatch power = larger(x, float_batch(-60)) * std::numbers::log2e_v<float>;
  const FloatBatch whole = power + rounder;
  const FloatBatch r = (power - (whole - rounder)) * std::numbers::ln2_v<float>;
  const FloatBatch r2 = r * r;
  const FloatBatch series = (1 + r) + r2 * ((1.F / 2 + r * (1.F / 6)) +
                                            r2 * (1.F / 24 + r * (1.F / 120) + r2 * (1.F / 720)));
  return std::bit_cast<FloatBatch>(std::bit_cast<IntegerBatch>(series) +
                                   (std::bit_cast<IntegerBatch>(whole) << 23));
}

/// The same to 13 digits.
inline DoubleBatch exp(DoubleBatch x) {
  constexpr double rounder = 0x1.8p52;
  const DoubleBatch power = larger(x, double_batch(-60)) * std::numbers::log2e;
  const DoubleBatch whole = power + rounder;
  const DoubleBatch r = (power - (whole - rounder)) * std::numbers::ln2;
  DoubleBatch series = double_batch(1.0 / 39916800);
  for (const double factorial : {3628800, 362880, 40320, 5040, 720, 120, 24, 6, 2, 1, 1}) {
    series = fused(series, r, double_batch(1 / factorial));
  }
  return std::bit_cast<DoubleBatch>(std::bit_cast<DoubleMask>(series) +
                                    (std::bit_cast<DoubleMask>(whole) << 52));
}

/// A sum of logarithms, kept as a product with a separate exponent so that it takes one logarithm
/// in all and cannot overflow.
class LogSum {
 public:
  /// Requires factor > 0.
  void add_log_of(FloatBatch factor) {
    constexpr std::int32_t root_half = 0x3f3504f3;
    const auto bits = std::bit_cast<IntegerBatch>(mantissa_ * factor);
    const IntegerBatch exponent = (bits - root_half) >> 23;
    exponent_ += exponent;
    mantissa_ = std::bit_cast<FloatBatch>(bits - (exponent << 23));
  }

  FloatBatch value() const {
    const FloatBatch s = (mantissa_ - 1) / (mantissa_ + 1);
    const FloatBatch s2 = s * s;
    return __builtin_convertvector(exponent_, FloatBatch) * std::numbers::ln2_v<float> +
           s * (2 + s2 * (2.F / 3 + s2 * (2.F / 5 + s2 * (2.F / 7))));
  }

 private:
  FloatBatch mantissa_ = float_batch(1);  ///< From √½ to √2.
  IntegerBatch exponent_ = {};
};

inline FloatBatch log(FloatBatch x) {
  LogSum sum;
  sum.add_log_of(x);
  return sum.value();
}

}  // namespace sortie
