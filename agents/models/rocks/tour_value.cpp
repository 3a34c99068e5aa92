#include "agents/models/rocks/tour_value.hpp"

#include <algorithm>
#include <ranges>

namespace sortie {
namespace {

constexpr float least_promise = 0.002F;
constexpr std::size_t most_kinds_for_two_looks = 3;

/// Sums over the kinds, weighted by the chance of each together with the readings so far.
template <class Number>
struct Sums {
  Number chance;
  Number unseen;  ///< What the rock is worth on arrival, if it is then collected unseen;
  Number seen;    ///< and if it is looked at first.
};

/// One rock of a tour. `Kinds` is 0 unless their number is known when compiling.
template <std::size_t Kinds>
class Stage {
 public:
  Stage(const Outlook& outlook, std::size_t rock, float passed, float left)
      : outlook_(outlook), terms_(outlook.terms), rock_(rock) {
    const float* chances = &outlook.chances[rock * kinds()];
    const float after = terms_.collect_keep * (terms_.is_last_tube ? left : passed);
    for (std::size_t k = 0; k < kinds(); ++k) {
      const float unseen = chances[k] * (terms_.gains[k] + after);
      by_kind_[k] = {chances[k], unseen, unseen};
      all_.unseen += unseen;
    }
    all_.seen = -float_infinity;
    for (const Terms::Look& look : terms_.looks) try_close_look(look, passed);
    all_.seen = 0;
    for (std::size_t k = 0; k < kinds(); ++k) all_.seen += by_kind_[k].seen;
  }

  void put_in_front(Lanes& values) const {
    const Shortlist& list = *outlook_.list;
    const Sums<FloatBatch> prior{float_batch(1), float_batch(all_.unseen), float_batch(all_.seen)};
    for (std::size_t batch = 0; batch < list.batches; ++batch) {
      const Vantage::Way& way = outlook_.at->to_rocks[rock_ * list.batches + batch];
      const Choice choice{values.batches[batch], way.keep, terms_.drive_price * way.seconds};
      FloatBatch best = choice.value(prior);
      for (const Terms::Look& look : terms_.looks) {
        const FloatBatch lead =
            outlook_.at->leads[(rock_ * list.lookers.size() + look.looker) * list.batches + batch];
        if (any(lead > 0))
          best = larger(best, after_look<true>(choice, look, lead, prior, kinds()));
      }
      values.batches[batch] = best;
    }
  }

 private:
  /// Between skipping the rock and driving there.
  struct Choice {
    FloatBatch rest;
    FloatBatch keep;
    FloatBatch toll;

    FloatBatch value(const Sums<FloatBatch>& sums) const {
      return larger(sums.chance * rest, keep * larger(sums.unseen, sums.seen) - sums.chance * toll);
    }
  };

  std::size_t kinds() const { return Kinds > 0 ? Kinds : terms_.gains.size(); }

  /// It collects on the readings that would lead it to, by what it believes now.
  void try_close_look(const Terms::Look& look, float passed) {
    const float lead =
        outlook_.list->close_leads[rock_ * outlook_.list->lookers.size() + look.looker];
    const float stray = (1 - lead) / kinds();
    const auto surplus = [&](const Sums<float>& sums) {
      return sums.unseen - sums.chance * passed;
    };
    const auto collects_on = [&](std::size_t k) {
      return stray * surplus(all_) + lead * surplus(by_kind_[k]) > 0;
    };
    float by_mistake = 0;
    float gained = 0;
    for (std::size_t k = 0; k < kinds(); ++k) {
      by_mistake += collects_on(k) ? stray : 0;
      gained += collects_on(k) ? lead * surplus(by_kind_[k]) : 0;
    }
    const float base = look.keep * passed - look.price;
    const float value = base + look.keep * (gained + by_mistake * surplus(all_));
    if (value <= all_.seen) return;
    all_.seen = value;
    for (std::size_t k = 0; k < kinds(); ++k) {
      const float collected = by_mistake + (collects_on(k) ? lead : 0);
      by_kind_[k].seen = by_kind_[k].chance * base + look.keep * collected * surplus(by_kind_[k]);
    }
  }

  /// `first` is the kind that the first look reported, if this is the second.
  template <bool IsFirst>
  FloatBatch after_look(const Choice& choice, const Terms::Look& look, FloatBatch lead,
                        const Sums<FloatBatch>& before, std::size_t first) const {
    const FloatBatch stray = (1 - lead) * (1.0F / kinds());
    const Sums<FloatBatch> spread{stray * before.chance, stray * before.unseen,
                                  stray * before.seen};
    FloatBatch sum{};
    for (std::size_t k = 0; k < kinds(); ++k) {
      const FloatBatch own = IsFirst ? lead : lead * (k == first ? stray + lead : stray);
      const Sums<FloatBatch> now{spread.chance + own * by_kind_[k].chance,
                                 spread.unseen + own * by_kind_[k].unseen,
                                 spread.seen + own * by_kind_[k].seen};
      FloatBatch best = choice.value(now);
      if constexpr (IsFirst) {
        if (kinds() <= most_kinds_for_two_looks)
          best = larger(best, after_look<false>(choice, look, lead, now, k));
      }
      sum += best;
    }
    return look.far_keep * sum - look.far_price * before.chance;
  }

  const Outlook& outlook_;
  const Terms& terms_;
  std::size_t rock_;
  std::array<Sums<float>, (Kinds > 0 ? Kinds : most_rock_kinds)> by_kind_;
  Sums<float> all_{1, 0, 0};
};

}  // namespace

bool Outlook::is_promising(std::size_t rock) const {
  const std::size_t kinds = terms.gains.size();
  float promise = 0;
  for (std::size_t k = 0; k < kinds; ++k)
    promise += chances[rock * kinds + k] * std::max(terms.gains[k], 0.0F);
  return promise > least_promise * std::ranges::max(terms.gains) && promise > 0;
}

Lanes Outlook::leaving() const {
  Lanes values{};
  for (const auto& [batch, way] : std::views::zip(values.batches, at->to_finish)) {
    batch = terms.finish_value * way.keep - terms.drive_price * way.seconds;
    if (!terms.must_finish) batch = larger(batch, FloatBatch{});
  }
  return values;
}

void Outlook::put_in_front(std::span<const std::uint8_t> rocks, Lanes& values) const {
  const Lanes left = terms.is_last_tube ? leaving() : Lanes();
  for (const std::size_t rock : std::views::reverse(rocks)) {
    if (!is_promising(rock)) continue;
    if (terms.gains.size() == 2) {
      Stage<2>(*this, rock, values[rock], left[rock]).put_in_front(values);
    } else {
      Stage<0>(*this, rock, values[rock], left[rock]).put_in_front(values);
    }
  }
}

std::vector<Lanes> Outlook::tails(const RockTour& tour) const {
  std::vector tails(tour.size() + 1, leaving());
  for (std::size_t place = tour.size(); place-- > 0;)
    put_in_front({&tour[place], 1}, tails[place] = tails[place + 1]);
  return tails;
}

float Outlook::value(const RockTour& tour) const {
  Lanes values = leaving();
  put_in_front(tour, values);
  return values[list->here()];
}

}  // namespace sortie
