// Kriging: the best linear estimate of a field from readings of it, as a trend plus a weighted sum
// of correlations with the readings. Lengths are in shares of the map's longer side.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/numerics/matern.hpp"

namespace sortie {

/// Up to this many readings are taken together. More are taken by neighbourhood, so that time grows
/// in step with their number.
constexpr std::size_t most_readings_together = 400;

struct KrigingData {
  std::vector<Position> places;
  std::vector<double> extra_nuggets;  ///< For readings that are noisier than the rest.
  std::size_t terms = 1;              ///< Of the trend.
  std::vector<double> rows;           ///< For each reading, its terms and then its value.

  std::span<const double> row(std::size_t reading) const {
    return std::span(rows).subspan(reading * (terms + 1), terms + 1);
  }
};

struct KrigingModel {
  Matern correlation;
  double nugget;  ///< The variance that no two readings share, against that which they do.
  std::vector<double> trend;  ///< A factor for each term.
};

/// A part of the plane, and the readings that belong to it.
struct KrigingPatch {
  Rectangle area;
  std::vector<std::uint32_t> readings;
  std::vector<double> weights = {};
};

/// Patches that cover the plane, each with the readings that lie in it: all together if they are
/// few enough, and otherwise up to `most`.
std::vector<KrigingPatch> divide_readings(std::span<const Position> places, std::size_t most);

/// The likeliest of 18 models by restricted likelihood. Requires a reading.
KrigingModel likeliest_model(const KrigingData& data);

/// Patches that cover the plane. In each, the estimate is the trend plus Σ weight · correlation.
std::vector<KrigingPatch> krige(const KrigingData& data, const KrigingModel& model);

/// The variance at each of the `probes` after readings at the `places`, if it was 1 before.
std::vector<double> variances_left(std::span<const Position> places,
                                   std::span<const Position> probes, Matern correlation,
                                   double nugget);

/// The weighted sum of those variances in a smooth field, and its gradient in each of the places.
struct VarianceSlopes {
  double variance;
  std::vector<Position> slopes;
};
VarianceSlopes variance_slopes(std::span<const Position> places, std::span<const Position> probes,
                               std::span<const double> weights, double length, double nugget);

/// For each reading, the square of the error with which the others predict it, over the variance
/// that the model expects of that error.
std::vector<double> squared_surprises(std::span<const Position> places,
                                      std::span<const double> values, Matern correlation,
                                      double nugget);

}  // namespace sortie
