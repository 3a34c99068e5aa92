// What a tour of rocks is expected to earn. For each rock in turn, the rover may look from where it
// stands, and then either skips the rock or drives there, perhaps looks again, and collects it.
// Rocks are independent, so the best of these choices follows exactly, from the last rock
// backwards. Limits on time, tubes and uses come in as prices.
#pragma once

#include <span>
#include <vector>

#include "agents/models/rocks/shortlist.hpp"

namespace sortie {

/// By their places in the shortlist.
using RockTour = std::vector<std::uint8_t>;

/// What actions earn and cost. Values are shares of the greatest that a sample has.
struct Terms {
  struct Look {
    std::size_t looker;  ///< In the shortlist's.
    float price;
    float keep;
    float far_price;  ///< From afar, several looks share a wait for their readings.
    float far_keep;
  };

  std::vector<float> gains;  ///< Of collecting each kind, less its price.
  float collect_keep = 1;
  float drive_price = 0;  ///< Of a second.
  std::vector<Look> looks = {};
  float finish_value = 0;
  bool must_finish = false;
  bool is_last_tube = false;
};

/// The shortlist, a place, beliefs and terms: all that a tour's value depends on.
struct Outlook {
  const Shortlist* list;
  const Vantage* at;
  /// By rock and kind. Those of a rock that is out of the question are all 0.
  std::vector<float> chances;
  Terms terms;

  std::span<float> chances_of(std::size_t rock) {
    return std::span(chances).subspan(rock * terms.gains.size(), terms.gains.size());
  }
  /// Whether it might still be worth collecting.
  bool is_promising(std::size_t rock) const;

  /// Of the empty tour.
  Lanes leaving() const;
  /// Turns the values of a tour into those of one that has these rocks in front.
  void put_in_front(std::span<const std::uint8_t> rocks, Lanes& values) const;
  /// For each place in the tour, and its end: the values of what is left from there.
  std::vector<Lanes> tails(const RockTour& tour) const;
  float value(const RockTour& tour) const;
};

}  // namespace sortie
