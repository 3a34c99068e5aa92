// The paper behind the foraging policies, and the decision rule that they share.
#pragma once

#include "agents/models/transect/class_beliefs.hpp"

namespace sortie {

constexpr const char* furlong_dille =
    "Furlong and Dille, \"Information Foraging and Change Detection for Automated Science "
    "Exploration\", NASA/TM-2016-219377";

/// Algorithm 1. Samples a new class, or one whose productivity R_k / J(sample) is at least that of
/// going on, E[R] / (J(sample) + J(search)). The threshold is the least reward worth stopping for.
inline Decision forage(ClassBeliefs& beliefs, Encounter encounter, const Situation& situation) {
  const ClassBeliefs::Belief& belief = beliefs.meet(encounter);
  if (belief.encounters == 1) return {true, belief.reward};

  const auto sample_cost = static_cast<double>(situation.sample_cost.count());
  const auto search_cost = static_cast<double>(situation.search_cost.count());
  // Cross-multiplied, so that a sample cost of zero needs no special case.
  const double onward_cost = (sample_cost + search_cost) * beliefs.encounters();
  const double onward_reward = sample_cost * beliefs.weighted_reward();
  return {belief.reward * onward_cost >= onward_reward, belief.reward, onward_reward / onward_cost};
}

}  // namespace sortie
