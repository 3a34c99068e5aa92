#include "agents/models/rocks/tour_value.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace sortie {
namespace {

constexpr float least_promise = 0.002F;
constexpr float least_lead = 0.15F;
constexpr std::size_t most_kinds_for_two_looks = 3;
constexpr std::size_t most_neighbours = 12;
constexpr float impossible = -1e12F;

float mean_of(const TimeCurve& curve) {
  return sum_of(std::ranges::fold_left(curve, FloatBatch{}, std::plus())) / curve_points;
}

}  // namespace

/// Sums over the kinds, weighted by the chance of each together with the readings so far.
struct KindSums {
  float chance = 0;
  float gain = 0;
  // Of the cases in which a close look would lead to collecting the rock.
  float chance_if_seen = 0;
  float gain_if_seen = 0;

  KindSums operator+(KindSums other) const {
    return {chance + other.chance, gain + other.gain, chance_if_seen + other.chance_if_seen,
            gain_if_seen + other.gain_if_seen};
  }
  KindSums operator*(float factor) const {
    return {chance * factor, gain * factor, chance_if_seen * factor, gain_if_seen * factor};
  }
};

/// One rock of a tour, and what follows once the rover stands at it.
class TourValue::Stage {
 public:
  std::size_t rock() const { return rock_; }

  /// `onward` is the value of the rest of the tour, from this rock.
  void set(const Outlook& outlook, std::size_t rock, const TimeCurve& onward) {
    const Terms& terms = outlook.terms;
    rock_ = rock;
    kinds_ = terms.gains.size();
    passed_ = CurveTable(onward);
    const float left = terms.leaving(outlook.list->at_rocks[rock]);
    collected_ = terms.is_last_tube ? CurveTable(curve_of([&](auto) { return float_batch(left); }))
                                    : passed_;
    for (std::size_t k = 0; k < kinds_; ++k) {
      const float chance = outlook.chances[rock * kinds_ + k];
      by_kind_[k] = {chance, chance * terms.gains[k]};
    }
    choose_close_look(
        outlook,
        mean_of(onward) - terms.collect.keep * mean_of(collected_.after(terms.collect.steps)));
    all_ = std::reduce(by_kind_.begin(), by_kind_.begin() + kinds_, KindSums());
  }

  /// Turns the value of what follows this rock, from that place, into the value with it in front.
  [[gnu::flatten]] void put_in_front(const Outlook& outlook, const Vantage& from,
                                     TimeCurve& rest) const {
    const Terms& terms = outlook.terms;
    const Vantage::Way way = from.to_rocks[rock_];
    const Terms::Cost drive{terms.steps_for(from, outlook.list->at_rocks[rock_], way.seconds),
                            terms.drive.price * way.seconds, way.keep};
    if (drive.steps + terms.collect.steps > curve_steps) return;
    TimeCurve best = choice(terms, rest, drive, 0).value(all_);
    for (const Terms::Look& look : terms.looks) {
      const float lead = outlook.list->lead(from, rock_, look.looker);
      if (lead < least_lead) continue;
      const TimeCurve seen = after_looks(terms, CurveTable(rest), drive, look.far, lead,
                                         outlook.list->is_small || &from == outlook.at);
      best = curve_of([&](std::size_t i) { return larger(best[i], seen[i]); });
    }
    rest = best;
  }

 private:
  /// Between skipping the rock, collecting it unseen, and looking at it closely first.
  struct Choice {
    TimeCurve rest;
    TimeCurve unseen;
    TimeCurve seen;
    TimeCurve taken;  ///< What collecting adds to `seen`.
    float unseen_keep;
    float seen_keep;

    TimeCurve value(KindSums sums) const {
      return curve_of([&](std::size_t i) {
        return larger(sums.chance * rest[i],
                      larger(sums.chance * unseen[i] + unseen_keep * sums.gain,
                             sums.chance * seen[i] + sums.chance_if_seen * taken[i] +
                                 seen_keep * sums.gain_if_seen));
      });
    }
  };

  /// Once `spent` steps have gone on looks. `rest` has allowed for them already.
  Choice choice(const Terms& terms, const TimeCurve& rest, Terms::Cost drive, float spent) const {
    const auto if_time_for = [](float steps, std::size_t batch, FloatBatch value) {
      return steps_to_spare(batch) >= steps ? value : float_batch(impossible);
    };
    const float arrival = spent + drive.steps;
    const float unseen_end = arrival + terms.collect.steps;
    const float seen_end = unseen_end + close_look_.steps;
    const float seen_keep = drive.keep * close_look_.keep;
    const TimeCurve unseen = collected_.after(unseen_end);
    const TimeCurve passed = passed_.after(arrival + close_look_.steps);
    const TimeCurve taken = collected_.after(seen_end);
    return {
        rest,
        curve_of([&](std::size_t i) {
          return if_time_for(unseen_end, i,
                             drive.keep * terms.collect.keep * unseen[i] - drive.price);
        }),
        curve_of([&](std::size_t i) {
          return if_time_for(
              seen_end, i, seen_keep * passed[i] - (drive.price + drive.keep * close_look_.price));
        }),
        curve_of(
            [&](std::size_t i) { return seen_keep * (terms.collect.keep * taken[i] - passed[i]); }),
        drive.keep,
        seen_keep};
  }

  /// One look from afar, and perhaps a second.
  TimeCurve after_looks(const Terms& terms, const CurveTable& rest, Terms::Cost drive,
                        Terms::Cost look, float lead, bool may_repeat) const {
    const float stray = (1 - lead) / kinds_;
    const auto over_readings = [&](KindSums before, const auto& value_on) {
      TimeCurve sum{};
      for (std::size_t k = 0; k < kinds_; ++k) {
        const TimeCurve value = value_on(k);
        sum = curve_of([&](std::size_t i) { return sum[i] + value[i]; });
      }
      return curve_of(
          [&](std::size_t i) { return look.keep * sum[i] - look.price * before.chance; });
    };
    const Choice once = choice(terms, rest.after(look.steps), drive, look.steps);
    const auto sums_on = [&](std::size_t k) { return all_ * stray + by_kind_[k] * lead; };
    if (!may_repeat || kinds_ > most_kinds_for_two_looks)
      return over_readings(all_, [&](std::size_t k) { return once.value(sums_on(k)); });

    const Choice twice = choice(terms, rest.after(2 * look.steps), drive, 2 * look.steps);
    return over_readings(all_, [&](std::size_t first) {
      const KindSums sums = sums_on(first);
      const TimeCurve now = once.value(sums);
      const TimeCurve again = over_readings(sums, [&](std::size_t k) {
        return twice.value(sums * stray +
                           by_kind_[k] * (lead * (k == first ? stray + lead : stray)));
      });
      return curve_of([&](std::size_t i) { return larger(now[i], again[i]); });
    });
  }

  /// The best instrument, and the readings on which to collect, by what it believes now. `loss` is
  /// what collecting usually takes from the rest of the tour.
  void choose_close_look(const Outlook& outlook, float loss) {
    const auto surplus = [&](KindSums sums) { return sums.gain - sums.chance * loss; };
    const float whole =
        surplus(std::reduce(by_kind_.begin(), by_kind_.begin() + kinds_, KindSums()));
    const float passed = mean_of(passed_.after(0));
    float best = impossible;
    close_look_ = {2 * curve_steps, 0, 0};
    for (const Terms::Look& look : outlook.terms.looks) {
      const float lead = outlook.list->lead(outlook.list->at_rocks[rock_], rock_, look.looker);
      const float stray = (1 - lead) / kinds_;
      const auto surplus_on = [&](std::size_t k) {
        return stray * whole + lead * surplus(by_kind_[k]);
      };
      float by_mistake = 0;
      float gained = 0;
      for (std::size_t k = 0; k < kinds_; ++k) {
        by_mistake += surplus_on(k) > 0 ? stray : 0;
        gained += std::max(surplus_on(k), 0.0F);
      }
      const float later =
          outlook.terms.looks.size() > 1 ? mean_of(passed_.after(look.close.steps)) : passed;
      const float value = look.close.keep * (gained + later) - look.close.price;
      if (value <= best) continue;
      best = value;
      close_look_ = look.close;
      for (std::size_t k = 0; k < kinds_; ++k) {
        const float taken = by_mistake + (surplus_on(k) > 0 ? lead : 0);
        by_kind_[k].chance_if_seen = taken * by_kind_[k].chance;
        by_kind_[k].gain_if_seen = taken * by_kind_[k].gain;
      }
    }
  }

  std::size_t rock_ = 0;
  std::size_t kinds_ = 0;
  CurveTable passed_;
  CurveTable collected_;
  Terms::Cost close_look_{};
  KindSums all_;
  std::array<KindSums, most_rock_kinds> by_kind_;
};

bool Outlook::is_promising(std::size_t rock) const {
  const std::size_t kinds = terms.gains.size();
  float promise = 0;
  for (std::size_t k = 0; k < kinds; ++k)
    promise += chances[rock * kinds + k] * std::max(terms.gains[k], 0.0F);
  return promise > least_promise * std::ranges::max(terms.gains) && promise > 0;
}

void Outlook::find_neighbours(const RockTour& tour) {
  neighbours.assign(list->rocks.size(), 0);
  RockTour others = tour;
  const std::size_t count = std::min(tour.size(), most_neighbours);
  for (const std::size_t rock : tour) {
    std::ranges::nth_element(others, others.begin() + count, {}, [&](std::size_t other) {
      return std::pair(list->at_rocks[rock].to_rocks[other].seconds, other);
    });
    for (const std::size_t other : std::span(others).first(count))
      neighbours[rock] |= 1ULL << other;
  }
}

TourValue::TourValue(const Outlook& outlook, const RockTour& tour) : outlook_(outlook) {
  reset(tour);
}
TourValue::TourValue(TourValue&& other) noexcept = default;
TourValue::~TourValue() = default;

void TourValue::reset(const RockTour& tour) {
  order_.resize(tour.size());
  work_out(tour, stages_);
}

void TourValue::work_out(std::span<const std::uint8_t> rocks, std::vector<Stage>& store) {
  store.resize(std::max(store.size(), rocks.size()));
  for (std::size_t place = rocks.size(); place-- > 0;) {
    const std::size_t rock = rocks[place];
    order_[place] = outlook_.is_promising(rock) ? &store[place] : nullptr;
    if (order_[place] == nullptr) continue;
    store[place].set(
        outlook_, rock,
        value_from(outlook_.list->at_rocks[rock], place + 1, outlook_.neighbours[rock]));
  }
}

/// The next few rocks are always within reach.
TimeCurve TourValue::value_from(const Vantage& at, std::size_t place,
                                std::uint64_t within_reach) const {
  TimeCurve value = curve_of([&](auto) { return float_batch(outlook_.terms.leaving(at)); });
  for (std::size_t later = order_.size(); later-- > place;) {
    const Stage* stage = order_[later];
    if (stage != nullptr && (later < place + 3 || (within_reach >> stage->rock() & 1U) != 0))
      stage->put_in_front(outlook_, at, value);
  }
  return value;
}

float TourValue::with_front(std::span<const std::uint8_t> front) {
  std::array<const Stage*, most_shortlisted> replaced;
  std::ranges::copy_n(order_.begin(), std::ssize(front), replaced.begin());
  work_out(front, tried_);
  const float value =
      CurveTable(value_from(*outlook_.at, 0, ~0ULL)).last_after(outlook_.steps_spent);
  std::ranges::copy_n(replaced.begin(), std::ssize(front), order_.begin());
  return value;
}

}  // namespace sortie
