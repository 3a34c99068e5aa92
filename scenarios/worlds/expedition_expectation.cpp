#include "scenarios/worlds/expedition_expectation.hpp"

namespace sortie {

Expectation::Expectation(const ExpeditionPlan& plan, Ground& ground,
                         std::span<const RealMeasurement> all)
    : map_(ground.known()),
      estimator_(plan),
      readings_(plan.layers.size()),
      maps_(plan.layers.size()) {
  estimator_.move_to(ground.terrain());
  for (const RealMeasurement& each : all) {
    for (const auto& [thing, value] : each.values) {
      if (thing == Reading::rock_kind) {
        kinds_[*each.rock] = static_cast<std::size_t>(value);
      } else if (thing == Reading::outcome) {
        Rate& rate = rates_[ground.terrain().label(each.site)];
        rate.samples += 1;
        rate.successes += value;
      } else {
        readings_[thing].push_back({each.site, static_cast<std::uint32_t>(each.instrument), value});
      }
    }
  }
}

double Expectation::of_layer(std::size_t layer, std::uint32_t site) {
  if (const std::span<const double> known = map_.values(layer); !known.empty()) return known[site];
  if (readings_[layer].empty()) return 0;
  if (!maps_[layer]) maps_[layer] = estimator_.map_of(layer, readings_[layer]);
  return maps_[layer](site);
}

bool Expectation::outcome(std::uint32_t label) {
  Rate& rate = rates_[label];
  rate.owed += (rate.successes + 1) / (rate.samples + 2);
  const bool success = rate.owed >= 0.5;
  rate.owed -= success ? 1 : 0;
  return success;
}

std::size_t Expectation::rock_kind(std::uint32_t rock) const {
  if (const auto found = kinds_.find(rock); found != kinds_.end()) return found->second;
  const std::span<const double> prior = map_.rocks()[rock].prior;
  return std::ranges::max_element(prior) - prior.begin();
}

}  // namespace sortie
