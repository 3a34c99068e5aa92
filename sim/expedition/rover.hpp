// One rover of an expedition, as the Course of `run_stream_mission`. While the time left covers the
// next cell, a decision and a sample, it drives on, gets a decision, and samples if told to.
#pragma once

#include <unordered_map>
#include <vector>

#include "sim/expedition/log.hpp"
#include "sim/expedition/radio.hpp"
#include "sim/expedition/route.hpp"
#include "sim/transect/policy.hpp"

namespace sortie {

/// What the rovers of one mission have in common.
struct Fleet {
  const ExpeditionPlan& plan;
  Trial trial;
  const Terrain& terrain;
  Relay* relay;  ///< Null if the plan has none.
  ExpeditionLog& log;
  std::unordered_map<std::uint32_t, std::uint32_t> spots = {};  ///< By the cell's index.
};

class Rover {
 public:
  /// `observer` is null when nobody is watching.
  Rover(Fleet& fleet, std::uint32_t index, RoverObserver* observer);

  Radio& radio() { return radio_; }
  Route::Heading heading() const { return heading_; }

  bool advance();
  const std::vector<Outcome>& news();
  Encounter cue() { return {class_id(label_)}; }
  Situation situation() const;
  bool settle(const Decision& decision);
  Outcome sample();
  bool was_new() const { return was_new_; }
  void log(const Alarm& alarm);

 private:
  static constexpr std::size_t unmet = ~std::size_t{0};

  Ticks now() const { return log_.time_use.clock; }
  void spend(Activity activity, Ticks duration);
  /// Returns whether a sample still fits the time.
  bool wait_until(Ticks time, Activity activity);
  bool drive_to_next_site();
  void note_region();
  bool ask_ground();
  bool would_scan() const;
  void scan(Product product);
  std::size_t class_id(std::uint32_t label);
  /// Returns whether the policy has yet to hear of the spot.
  bool mark_known(std::uint32_t spot);

  Fleet& fleet_;
  const ExpeditionPlan& plan_;
  std::uint32_t index_;
  RoverLog& log_;
  RoverObserver* observer_;
  Radio radio_;
  Route route_;

  MapCell cell_;
  Route::Heading heading_;  ///< Of its last step, or else of its first.
  std::uint32_t label_ = 0;
  std::size_t first_region_ = 0;
  Ticks decision_time_{0};  ///< What the decision at this site took.
  std::int64_t samples_left_;
  bool is_done_ = false;
  bool was_new_ = false;  ///< Whether the policy learns of the last sample at once.

  std::vector<std::size_t> class_ids_;
  std::size_t classes_met_ = 0;
  std::vector<bool> known_spots_;
  Ticks news_until_{-1};  ///< The policy may know of samples sent up to then.
  Ticks news_read_until_{-1};
  std::size_t dispatches_read_ = 0;
  std::vector<Dispatch> arrivals_;
  std::vector<Outcome> news_;
};

}  // namespace sortie
