#include "analysis/statistics/reversal.hpp"

#include <algorithm>
#include <numeric>

namespace sortie {

std::optional<Reversal> find_reversal(const Comparison& comparison, Design::Pair pair,
                                      const Estimate& pooled,
                                      std::span<const ConditionResult> conditions) {
  const bool is_ahead = (pooled.mean() < 0) == (comparison.metric.better == Better::lower);
  const auto where = [&](Standing standing) {
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < conditions.size(); ++i) {
      if (conditions[i].standing == standing) places.push_back(i);
    }
    return places;
  };
  const std::vector<std::size_t> wins = where(is_ahead ? Standing::win : Standing::loss);
  const std::vector<std::size_t> losses = where(is_ahead ? Standing::loss : Standing::win);
  if (losses.empty() || (wins.empty() && pooled.p_value() >= significance)) return std::nullopt;

  const auto size = [&](std::size_t i) { return std::abs(conditions[i].difference.mean()); };
  Reversal reversal{is_ahead ? pair.level : pair.against, is_ahead ? pair.against : pair.level,
                    std::nullopt, std::ranges::max(losses, {}, size)};
  if (wins.empty()) return reversal;
  const std::vector<std::size_t> lost = comparison.coordinates(reversal.loses_at);
  reversal.wins_at = std::ranges::max(wins, {}, [&](std::size_t i) {
    const int alike =
        std::inner_product(lost.begin(), lost.end(), comparison.coordinates(i).begin(), 0,
                           std::plus(), std::equal_to());
    return std::pair(alike, size(i));
  });
  return reversal;
}

}  // namespace sortie
