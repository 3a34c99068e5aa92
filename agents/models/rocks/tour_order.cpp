#include "agents/models/rocks/tour_order.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sortie {
namespace {

/// A change to the rocks from `first` to `last`.
struct Reordering {
  enum Kind { reverse, first_to_last, last_to_first };

  Kind kind;
  std::size_t first;
  std::size_t last;

  void apply(RockTour& tour) const {
    const std::span part = std::span(tour).subspan(first, last + 1 - first);
    if (kind == reverse) {
      std::ranges::reverse(part);
    } else {
      std::ranges::rotate(part, kind == first_to_last ? part.begin() + 1 : part.end() - 1);
    }
  }

  /// It takes a stretch to be as long both ways.
  float added_seconds(const Outlook& outlook, const RockTour& tour) const {
    const auto leg = [&](std::size_t from, std::size_t to) {
      const Vantage& at = from < tour.size() ? outlook.list->at_rocks[tour[from]] : *outlook.at;
      if (to < tour.size()) return at.to_rocks[tour[to]].seconds;
      return outlook.terms.keeps_finish ? at.to_finish.seconds : 0;
    };
    const std::size_t before = first > 0 ? first - 1 : tour.size();
    const float ends = leg(before, first) + leg(last, last + 1);
    if (kind == reverse) return leg(before, last) + leg(first, last + 1) - ends;
    return leg(last, first) - ends +
           (kind == first_to_last
                ? leg(before, first + 1) + leg(first, last + 1) - leg(first, first + 1)
                : leg(before, last) + leg(last - 1, last + 1) - leg(last - 1, last));
  }
};

/// Offers each change, in rounds, until none is taken.
template <class Take>
void try_reorderings(std::size_t reach, const Take& take) {
  constexpr int most_rounds = 20;
  bool has_changed = true;
  for (int round = 0; has_changed && round < most_rounds; ++round) {
    has_changed = false;
    for (std::size_t last = 1; last < reach; ++last) {
      for (std::size_t first = 0; first < last; ++first) {
        has_changed |= take({Reordering::reverse, first, last});
        if (first + 1 == last) continue;
        has_changed |= take({Reordering::first_to_last, first, last});
        has_changed |= take({Reordering::last_to_first, first, last});
      }
    }
  }
}

float mean_leg(const Outlook& outlook, const RockTour& tour) {
  float seconds = 0;
  const Vantage* at = outlook.at;
  for (const std::size_t rock : tour)
    seconds += std::exchange(at, &outlook.list->at_rocks[rock])->to_rocks[rock].seconds;
  return seconds / std::max(tour.size(), 1UZ);
}

}  // namespace

void shorten(const Outlook& outlook, RockTour& tour) {
  const float least = 1e-4F * mean_leg(outlook, tour);
  try_reorderings(tour.size(), [&](const Reordering& change) {
    if (change.added_seconds(outlook, tour) >= -least) return false;
    change.apply(tour);
    return true;
  });
}

/// In a long tour, a change that adds much driving is not worth working out.
float improve_order(const Outlook& outlook, RockTour& tour, std::size_t reach) {
  const float slack = mean_leg(outlook, tour) * (tour.size() > 15 ? 1.0F : 2.5F);
  TourValue values(outlook, tour);
  float best = values.with_front();
  RockTour other;
  try_reorderings(std::min(reach, tour.size()), [&](const Reordering& change) {
    if (change.added_seconds(outlook, tour) > (change.first == 0 ? 3 * slack : slack)) return false;
    change.apply(other = tour);
    const float value = values.with_front(std::span(other).first(change.last + 1));
    if (value <= best + 1e-4F * std::abs(best) + 1e-6F) return false;
    best = value;
    values.reset(tour = other);
    return true;
  });
  return best;
}

}  // namespace sortie
