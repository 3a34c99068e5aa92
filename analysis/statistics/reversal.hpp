// Finds where an average hides opposite answers.
#pragma once

#include <optional>
#include <span>

#include "analysis/statistics/comparison.hpp"

namespace sortie {

/// From one pair's difference, pooled and in each condition. The reversal's `level` is the one with
/// the better mean; it loses most at `loses_at`, and `wins_at` is as like that condition as any
/// that it wins.
std::optional<Reversal> find_reversal(const Comparison& comparison, Design::Pair pair,
                                      const Estimate& pooled,
                                      std::span<const ConditionResult> conditions);

}  // namespace sortie
