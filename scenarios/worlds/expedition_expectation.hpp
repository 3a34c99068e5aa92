// What a pending measurement is expected to read, from the real ones and what is known of the map.
#pragma once

#include "scenarios/worlds/expedition_measurements.hpp"
#include "sim/expedition/map_estimator.hpp"

namespace sortie {

class Expectation {
 public:
  /// The plan and the ground must outlive it.
  Expectation(const ExpeditionPlan& plan, Ground& ground, std::span<const RealMeasurement> all);

  /// The kriged value; 0 before there is any reading.
  double of_layer(std::size_t layer, std::uint32_t site);
  /// Yes or no, so that those that it has given keep to the class's estimated rate.
  bool outcome(std::uint32_t label);
  /// The kind that was last reported, or else the likeliest.
  std::size_t rock_kind(std::uint32_t rock) const;

 private:
  struct Rate {
    double samples = 0;
    double successes = 0;
    double owed = 0;
  };

  const KnownMap& map_;
  MapEstimator estimator_;
  std::vector<std::vector<LayerReading>> readings_;
  std::vector<std::function<double(std::uint32_t)>> maps_;
  std::map<std::uint32_t, Rate> rates_;
  std::map<std::uint32_t, std::size_t> kinds_;
};

}  // namespace sortie
