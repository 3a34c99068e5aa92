// The one estimator that makes a map of a hidden layer for every policy. It sees only the readings
// and the known layers. One thread owns it.
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "sim/expedition/plan.hpp"

namespace sortie {

struct LayerReading {
  std::uint32_t site;
  std::uint32_t instrument;
  double value;

  bool operator==(const LayerReading&) const = default;
};

/// Both in the layer's unit.
struct MapError {
  double rmse;
  double sd;  ///< Of the layer itself.
};

class MapEstimator {
 public:
  /// The plan must outlive it.
  explicit MapEstimator(const ExpeditionPlan& plan) : plan_(plan) {}

  /// The terrain must last until the next call.
  void move_to(const Terrain& terrain);

  /// Over the sites that have a value, or on a very large map over an even sample of them.
  MapError error(std::size_t layer, std::span<const LayerReading> readings);

  /// At each of the `sites`. Requires a reading.
  std::vector<double> estimate(std::size_t layer, std::span<const LayerReading> readings,
                               std::span<const std::uint32_t> sites) const;

  /// The same for one site after another, until the next `move_to`.
  std::function<double(std::uint32_t site)> map_of(std::size_t layer,
                                                   std::span<const LayerReading> readings) const;

 private:
  struct Fit;

  struct Summary {
    SiteValues values = {};
    double mean = 0;
    double sd = 0;
    std::vector<std::uint32_t> scored = {};  ///< Empty where the whole grid is.
    /// The last few errors worked out. What was collected is often what was delivered.
    std::deque<std::pair<std::vector<LayerReading>, double>> recent = {};
  };

  void summarise(const SiteValues& values, Summary& summary) const;
  Fit fit(std::size_t layer, std::span<const LayerReading> readings) const;
  double term_at(const Fit& fit, std::size_t term, std::uint32_t site) const;
  double trend_at(const Fit& fit, std::uint32_t site) const;
  std::vector<double> estimate_grid(const Fit& fit) const;
  std::vector<double> estimate(const Fit& found, std::span<const std::uint32_t> sites) const;
  Position place_of(std::uint32_t site) const;

  const ExpeditionPlan& plan_;
  const Sites* sites_ = nullptr;
  std::vector<Summary> summaries_;     ///< Of each layer, and last of the elevation.
  std::vector<std::size_t> in_trend_;  ///< Places in `summaries_`.
};

}  // namespace sortie
