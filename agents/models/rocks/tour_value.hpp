// What a tour of rocks is expected to earn. For each rock in turn, the rover may look from where it
// stands, and then either skips the rock or drives there, perhaps looks again, and collects it. It
// may leave at any time. Rocks are independent, so the best of these choices follows from the last
// rock backwards, for each amount of time to spare. Limits on tubes and uses come in as prices.
#pragma once

#include <span>
#include <vector>

#include "agents/models/rocks/shortlist.hpp"
#include "agents/models/rocks/time_curve.hpp"

namespace sortie {

/// By their places in the shortlist.
using RockTour = std::vector<std::uint8_t>;

/// What actions earn and cost. Values are shares of the greatest that a sample has.
struct Terms {
  struct Cost {
    float steps;  ///< Of a time curve.
    float price;
    float keep;  ///< The share of later value that outlasts it.
  };

  struct Look {
    std::size_t looker;  ///< In the shortlist's.
    Cost close;
    Cost far;  ///< From afar, several looks share a wait for their readings.
  };

  std::vector<float> gains = {};  ///< Of collecting each kind, less its price.
  Cost collect = {};
  Cost drive = {};  ///< For a second. The vantages have its `keep`.
  std::vector<Look> looks = {};
  /// If so, the time to spare is what is left beyond the drive there.
  bool keeps_finish = false;
  float finish_value = 0;
  bool is_last_tube = false;

  /// The time to spare that a drive of so many seconds takes.
  float steps_for(const Vantage& from, const Vantage& to, float seconds) const {
    if (keeps_finish) seconds += to.to_finish.seconds - from.to_finish.seconds;
    return std::max(seconds, 0.0F) * drive.steps;
  }
  float leaving(const Vantage& from) const {
    return keeps_finish ? finish_value * from.to_finish.keep - drive.price * from.to_finish.seconds
                        : 0;
  }
};

/// All that a tour's value depends on.
struct Outlook {
  const Shortlist* list;
  const Vantage* at;
  /// By rock and kind. Those of a rock that is gone are all 0.
  std::vector<float> chances = {};
  Terms terms = {};
  /// For each rock, a bit for each of its nearest. From a rock, a tour skips only to those.
  std::vector<std::uint64_t> neighbours = {};
  float steps_spent = 0;

  std::span<float> chances_of(std::size_t rock) {
    return std::span(chances).subspan(rock * terms.gains.size(), terms.gains.size());
  }
  /// Whether it might still be worth collecting.
  bool is_promising(std::size_t rock) const;
  void find_neighbours(const RockTour& tour);
};

class TourValue {
 public:
  /// The outlook must outlive it.
  TourValue(const Outlook& outlook, const RockTour& tour);
  TourValue(TourValue&& other) noexcept;
  ~TourValue();

  /// Works it all out again, for this tour and the outlook as it is now.
  void reset(const RockTour& tour);
  /// With `front` in place of as many of the tour's first rocks. Only the beliefs of those, the
  /// rover's place and the time spent may have changed since the reset.
  float with_front(std::span<const std::uint8_t> front = {});

 private:
  class Stage;

  void work_out(std::span<const std::uint8_t> rocks, std::vector<Stage>& store);
  TimeCurve value_from(const Vantage& at, std::size_t place, std::uint64_t within_reach) const;

  const Outlook& outlook_;
  std::vector<Stage> stages_;
  std::vector<Stage> tried_;
  std::vector<const Stage*> order_;  ///< Null for a rock that is not promising.
};

}  // namespace sortie
