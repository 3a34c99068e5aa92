#include "agents/models/rocks/prices.hpp"

#include <algorithm>
#include <cmath>

namespace sortie {
namespace {

/// A tour shows no use for time beyond its own needs, though there always is some. So all of the
/// mission's time is worth a small share of what its tubes could hold, unless a discount
/// gives it a price already.
double time_price_of(const RoverBriefing& briefing) {
  double tubes = 0;
  for (const Instrument& each : briefing.instruments) tubes += each.collects ? each.uses : 0;
  tubes = std::min<double>(tubes, briefing.map.rocks().size());
  return (briefing.rewards.decay > 0 ? 0.01 : 0.08 * tubes) / to_seconds(briefing.time_budget);
}

}  // namespace

Prices::Prices(const RoverBriefing& briefing, std::size_t lookers)
    : rewards_(&briefing.rewards),
      budget_(to_seconds(briefing.time_budget)),
      time_price_(time_price_of(briefing)),
      unit_(std::max(std::ranges::max(rewards_->values), 1e-300)),
      first_kind_(first_looker + lookers),
      prices_(first_kind_ + rewards_->kinds.size()) {}

/// A look is never quite free, so that one which changes nothing is not taken.
Terms Prices::terms_at(const Means& means, const std::vector<double>& prices) const {
  const auto share = [&](double value) { return std::clamp(value / unit_, -1e6, 1e6); };
  const double best = share(std::ranges::max(means.worth));
  const auto cost = [&](double seconds, double price) {
    const double steps =
        curve_steps * seconds / std::max(means.seconds * means.share, 1e-9 * budget_);
    return Terms::Cost{static_cast<float>(steps),
                       static_cast<float>(price + time_price_ * best * seconds),
                       static_cast<float>(rewards_->discount(seconds))};
  };
  Terms terms{.drive = cost(means.drive_pace, 0),
              .keeps_finish = means.keeps_finish,
              .finish_value = static_cast<float>(share(rewards_->finish_value)),
              .is_last_tube = means.tubes == 1};
  terms.collect =
      cost(means.collect_seconds, prices[sample] + (terms.is_last_tube ? 0 : prices[tube]));
  for (std::size_t kind = 0; kind < means.worth.size(); ++kind) {
    const double mark_down = terms.is_last_tube ? 1 : std::exp(-prices[first_kind_ + kind]);
    terms.gains.push_back(
        static_cast<float>(share(means.worth[kind]) * mark_down - terms.collect.price));
  }
  for (const Means::Look& look : means.looks) {
    const double price = prices[sample] + prices[first_looker + look.looker] + 1e-4 * best;
    terms.looks.push_back({look.looker, cost(look.seconds + means.reading_delay, price),
                           cost(look.seconds + means.reading_delay / 3, price)});
  }
  return terms;
}

/// Infinite for what needs no price. The price of a kind is the logarithm of its mark-down,
/// which is that of the middle one of its further samples.
std::vector<double> Prices::amounts_left(const Means& means) const {
  std::vector left(prices_.size(), HUGE_VAL);
  const auto limit = [&](double count) { return count < 1e6 ? count * means.share : HUGE_VAL; };
  left[sample] = limit(means.samples);
  for (const Means::Look& look : means.looks) left[first_looker + look.looker] = limit(look.uses);
  if (means.tubes == 1) return left;
  left[tube] = limit(means.tubes);
  for (std::size_t kind = 0; rewards_->repeat_value < 1 && kind < means.worth.size(); ++kind) {
    if (means.worth[kind] > 1e-4 * unit_)
      left[first_kind_ + kind] = 2 * prices_[first_kind_ + kind] / (1 - rewards_->repeat_value);
  }
  return left;
}

/// What a tour uses of something is how fast its value falls as the price of that rises.
std::vector<double> Prices::amounts_used(const Means& means, const RockTour& tour,
                                         const std::vector<double>& widths,
                                         Outlook& outlook) const {
  std::vector<double> prices = prices_;
  for (std::size_t i = 0; i < prices.size(); ++i)
    prices[i] = std::max(prices[i] - widths[i] / 2, 0.0);
  const Terms low = outlook.terms = terms_at(means, prices);
  TourValue values(outlook, tour);
  const double value = values.with_front();
  std::vector<double> used(prices.size());
  for (std::size_t i = 0; i < prices.size(); ++i) {
    if (widths[i] == 0) continue;
    const double before = std::exchange(prices[i], prices[i] + widths[i]);
    outlook.terms = terms_at(means, prices);
    prices[i] = before;
    const double rise = i < first_kind_
                            ? widths[i]
                            : low.gains[i - first_kind_] - outlook.terms.gains[i - first_kind_];
    if (rise > 0) used[i] = (value - values.with_front(tour)) / rise;
  }
  return used;
}

/// Each price takes steps that grow while they go one way, and shrink when they turn.
void Prices::adjust(const Means& means, const RockTour& tour, int rounds, Outlook& outlook) {
  std::vector<double> steps(prices_.size());
  std::vector<bool> has_turned(prices_.size());
  for (bool moves = true; moves && rounds-- > 0;) {
    const std::vector<double> left = amounts_left(means);
    std::vector<double> widths(prices_.size());
    for (std::size_t i = 0; i < prices_.size(); ++i) {
      const double least = i < first_kind_ ? 0.01 : 0.05;
      widths[i] = left[i] < HUGE_VAL ? 0.1 * prices_[i] + least : 0;
    }
    const std::vector<double> used = amounts_used(means, tour, widths, outlook);
    moves = false;
    for (std::size_t i = 0; i < prices_.size(); ++i) {
      if (widths[i] == 0) continue;
      const double excess = used[i] - left[i];
      if (std::abs(excess) < 0.02 * left[i] || (excess <= 0 && prices_[i] == 0)) continue;
      const bool turns = steps[i] * excess < 0;
      has_turned[i] = has_turned[i] || turns;
      steps[i] = steps[i] == 0 ? std::copysign(widths[i] / 2, excess)
                               : steps[i] * (turns           ? -0.5
                                             : has_turned[i] ? 1.2
                                                             : 2);
      prices_[i] = std::max(prices_[i] + steps[i], 0.0);
      moves |= std::abs(steps[i]) > widths[i] / 6;
    }
  }
  outlook.terms = terms(means);
}

bool Prices::relax() {
  const bool was_priced = std::max(std::ranges::max(prices_), time_price_ * budget_) > 1e-4;
  time_price_ /= 2;
  for (double& price : prices_) price /= 2;
  return was_priced;
}

}  // namespace sortie
