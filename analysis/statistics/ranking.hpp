// Tests the pairs of a comparison: pooled, for its verdicts and ranks, and condition by condition.
#pragma once

#include "analysis/statistics/comparison.hpp"

namespace sortie {

/// Fills in all that a comparison's tests give. It comes with its levels named, its baseline chosen
/// and a design without pairs. Returns how many missions have no value.
std::size_t rank_levels(const Store& store, Design design, Comparison& result);

}  // namespace sortie
